// Puts a pass's head and the user's text together. The heads come from nbsky/glsl/dialects.py.

const COMMENT = /\/\/(?:\\\n|[^\n])*|\/\*[^]*?(?:\*\/|$)/g;
/** The head has the version, WebGL 2 has no use for WebGL 1's extensions, and lines keep the user's numbers. */
const OWN_DIRECTIVES = /^((?:[ \t]|\/\*\*\/|\*\/)*)#[ \t]*(?:version|extension|line)\b[\w \t:]*/gm;

/** A block comment keeps its marks: the line ends inside it do not end a macro. */
function emptied(comment) {
  const lineEnds = comment.replace(/[^\n]/g, "");
  return comment[1] === "*" ? `/*${lineEnds}*/` : lineEnds;
}

/** Drivers and three.js differ in what they allow in comments, and typed text may have odd spaces. */
function compilable(text) {
  return text
    .replace(COMMENT, emptied)
    .replace(/[^\S\n]|\u200b/g, " ")
    .replace(OWN_DIRECTIVES, "$1");
}

/**
 * @param {object} description A shader's description.
 * @param {object} pass One of its passes.
 * @returns {{fragment: string, vertex: string}[]} The programs to try, in order. In the compiler's log, source
 *   string 0 is the head and string n is `pass.stages[n - 1]`.
 */
export function assemble({ sources }, { stages, variants }) {
  return variants.map(({ head, vertex, rewritten }) => {
    const parts = stages.map(
      (stage, index) => `#line 1 ${index + 1}\n${compilable(rewritten[stage] ?? sources[stage])}\n`,
    );
    return { fragment: [head, ...parts].join("\n"), vertex };
  });
}

/**
 * Change code without a kernel. The dialect, the buffers and the uniforms' defaults stay as Python found them.
 * @param {object} description A shader's description.
 * @param {string} stage "image", "common" or a buffer's name.
 * @param {string} text Its new code.
 * @returns {object} Another description, or the same one if it has that code already.
 */
export function withSource(description, stage, text) {
  if (description.sources[stage] === text) return description;
  const forget = (variant) => ({ ...variant, rewritten: { ...variant.rewritten, [stage]: undefined } });
  return {
    ...description,
    sources: { ...description.sources, [stage]: text },
    passes: description.passes.map((pass) => ({ ...pass, variants: pass.variants.map(forget) })),
  };
}
