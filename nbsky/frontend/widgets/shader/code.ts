import type { Code } from "../../pipeline/pipeline";
import type { ShaderTraits } from "./shader";

/** All that a shader's traits say of its passes. */
export const codeOf = (traits: ShaderTraits, textbook?: Code["textbook"]): Code => ({
  texts: {
    ...(traits._primitive && { vertex: traits.vertex }),
    image: traits.source,
    common: traits.common,
    ...traits._buffer_sources,
    ...(traits.sound && { sound: traits.sound }),
  },
  includes: traits._includes,
  channels: traits._channels,
  buffers: traits._settings,
  tile: traits._tile,
  textbook,
});
