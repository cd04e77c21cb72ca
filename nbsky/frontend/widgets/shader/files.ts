// The bar under a shader's editor. Its files are those of the text in view. It is in the editor's bundle.

import type { Texts } from "../../glsl/program";
import type { Editor } from "../../ui/editor";
import { textOf, workBar } from "../../work/bar";
import { saveText } from "../../work/handin";
import type { Work } from "../../work/work";

export function shaderBar(work: Work<Texts>, inView: () => [name: string, editor: Editor], signal: AbortSignal) {
  const files = {
    flush: () => inView()[1].flush(),
    open: async (file: File) => work.replace({ ...work.owner.read(), [inView()[0]]: await textOf(file) }),
    save() {
      const [name, editor] = inView();
      return saveText(editor.text, name === "image" ? "shader" : `shader ${name}`, ".glsl");
    },
  };
  return workBar(work, files, signal);
}
