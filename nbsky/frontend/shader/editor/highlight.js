// Splits GLSL into coloured pieces, line by line.

const KEYWORDS =
  "attribute break case const continue default discard do else false flat for highp if in inout layout lowp mediump out " +
  "precision return struct switch true uniform varying while";
const FUNCTIONS =
  "abs acos all any asin atan ceil clamp cos cosh cross dFdx dFdy degrees determinant distance dot equal exp exp2 " +
  "faceforward floor fract fwidth greaterThan inverse inversesqrt isinf isnan length lessThan log log2 max min mix mod " +
  "normalize pow radians reflect refract round sign sin sinh smoothstep sqrt step tan tanh texelFetch texture texture2D " +
  "textureCube textureGrad textureLod textureSize transpose trunc";
const anyOf = (words) => new RegExp(`\\b(?:${words.replaceAll(" ", "|")})\\b`);

/** Earlier rules win. Each kind is a class in editor.css. */
const RULES = {
  comment: /\/\/.*|\/\*[^]*?(?:\*\/|(?![^]))/,
  directive: /#[ \t]*\w+/,
  number: /(?:\b0x[\da-fA-F]+|(?:\b\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)[uUfF]?/,
  keyword: anyOf(KEYWORDS),
  type: anyOf("void bool u?int float [biu]?vec[234] mat[234](?:x[234])? sampler(?:2D|3D|Cube)"),
  builtin: anyOf(FUNCTIONS),
  input: /\b(?:gl_\w+|i(?:Resolution|Time\w*|Frame\w*|Mouse|Date|SampleRate|Channel\w+)|u_\w+|v_texcoord)\b/,
};
const KINDS = Object.keys(RULES);
const TOKEN = new RegExp(
  Object.values(RULES)
    .map(({ source }) => `(${source})`)
    .join("|"),
  "g",
);

/**
 * @param {string} code GLSL.
 * @returns {[string, string][][]} For each line, its pieces: a kind, or "" for plain text, and the text.
 */
export function highlight(code) {
  const lines = [[]];
  const add = (kind, text) =>
    text.split("\n").forEach((piece, index) => {
      if (index) lines.push([]);
      if (piece) lines.at(-1).push([kind, piece]);
    });
  let position = 0;
  for (const match of code.matchAll(TOKEN)) {
    add("", code.slice(position, match.index));
    add(KINDS[match.findLastIndex(Boolean) - 1], match[0]);
    position = match.index + match[0].length;
  }
  add("", code.slice(position));
  return lines;
}
