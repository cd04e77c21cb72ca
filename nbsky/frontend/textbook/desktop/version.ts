import type { Unit } from "../../glsl/unit";

/** GLSL ES 3.10 and 3.20 count too: they have much of what the desktop has, and no browser compiles them. */
export const isDesktop = ({ code }: Unit) => /^[ \t]*#[ \t]*version[ \t]+(?!100|300)\d/m.test(code);
