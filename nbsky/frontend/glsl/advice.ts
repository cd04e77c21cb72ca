// A compiler's message in words that a beginner can act on, and on the line where the slip is. No GPU here.

import { CHANNELS, SHADERTOY } from "./builtins";
import { forVsCode } from "./foreign";
import { withoutComments, wordsOf } from "./text";

export const FUNCTIONS = wordsOf(`abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross dFdx dFdy
  degrees determinant distance dot equal exp exp2 faceforward floor fract fwidth greaterThan greaterThanEqual inverse
  inversesqrt isinf isnan length lessThan lessThanEqual log log2 max min mix mod modf normalize not notEqual pow radians
  reflect refract round sign sin sinh smoothstep sqrt step tan tanh texelFetch texture textureGrad textureLod
  textureSize transpose trunc`);

export const NO_ENTRY = /mainImage.*(undefined|not defined|no definition|call chain)|(undefined|missing).*main/i;
const ENTRY = "`void mainImage(out vec4 color, in vec2 pixel)` or `void main()`";
const MIXED = "GLSL does not mix whole numbers with decimals.";
/** Whole numbers, and sums of them such as 1 / 3, that are no part of a name or a decimal. */
const WHOLE = /(?<![\w.]|\de[+-])\d+(?:\s*[-+*/]\s*\d+(?![\w.]))*(?![\w.])/g;

export interface Advice {
  message: string;
  line?: number;
}

/** As GLSL writes a type that the compiler calls "const highp 3-component vector of float". */
function typeName(said: string) {
  const [, size, columns, rows, scalar] = /(?:(\d)-component vector of |(\d)X(\d) matrix of )?(\w+)$/.exec(said) ?? [];
  if (columns) return columns === rows ? `mat${rows}` : `mat${columns}x${rows}`;
  return size ? `${scalar === "float" ? "" : scalar[0]}vec${size}` : (scalar ?? said);
}

const count = (text: string, character: string) => text.split(character).length - 1;

/** The candidate that differs from a word only in case, or by one letter or one swap. */
function nearest(word: string, candidates: string[]) {
  const lessOne = (text: string) => [text, ...[...text].map((_, at) => text.slice(0, at) + text.slice(at + 1))];
  const others = candidates.filter((each) => each !== word);
  const forms = word.length > 3 ? lessOne(word.toLowerCase()) : [];
  return (
    others.find((each) => each.toLowerCase() === word.toLowerCase()) ??
    others.find((each) => lessOne(each.toLowerCase()).some((form) => forms.includes(form)))
  );
}

/** The first whole number that `fits` its surroundings, with how to write it. Indices and vec2(1, 0) may be whole. */
function decimalFor(text: string, fits: (before: string, after: string) => boolean = () => true) {
  for (const { 0: whole, index } of text.matchAll(WHOLE)) {
    const [before, after] = [text.slice(0, index), text.slice(index + whole.length)];
    const isPart = /(vec|mat)\d\s*\(([^()]*,)?[\s-]*$/.test(before) && /^\s*[,)]/.test(after);
    if (isPart || /\[[^\]]*$|\bint\s+\w+\s*=\s*$/.test(before) || !fits(before, after)) continue;
    return `Write ${whole.replace(/\d+/g, "$&.0")}, not ${whole}.`;
  }
  return undefined;
}

function missingEntry(code: string): Advice {
  const defined = [...code.matchAll(/\b\w+\s+(\w+)\s*\(([^()]*)\)\s*\{/g)];
  const meant = (name: string) => nearest(name, ["mainImage", "main"]);
  const found =
    defined.find(([, name]) => meant(name) || name === "mainImage") ??
    defined.findLast(([, , parameters]) => /^\s*out\s+vec4\b[^,]*,[^,]*vec2[^,]*$/.test(parameters));
  if (!found) return { line: 1, message: `there is no entry point. Write ${ENTRY}.` };
  const [, name] = found;
  const fault = name === "mainImage" ? "has other parameters" : `should be called ${meant(name) ?? "mainImage"}`;
  return { line: count(code.slice(0, found.index), "\n") + 1, message: `'${name}' ${fault}. Write ${ENTRY}.` };
}

/** The compiler stops at the first token that cannot follow, which is often lines after the slip. */
function syntaxError(token: string, lines: string[], line: number): Advice | undefined {
  if (!token) return { message: "the code ends too soon. Is a } missing?" };
  const text = lines[line - 1];
  const isFirst = text.trimStart().startsWith(token);
  const previous = lines.slice(0, line - 1).findLastIndex((each) => /^\s*[^\s#]/.test(each));
  const before = lines.slice(0, previous + 1).join("\n");
  const last = lines[previous]?.trimEnd() ?? "";
  const unclosed = (code: string) => count(code, "(") - count(code, ")");
  const startsStatement = /^[\w{}]/.test(token);
  if (isFirst && startsStatement && (/([\w.)\]]|\+\+|--)$/.test(last) || /\bstruct\b[^}]*\}\s*$/.test(before))) {
    const isHeading = /^\s*\w+\s+\w+\s*\(.*\)$/.test(last) && count(before, "{") === count(before, "}");
    const mark = unclosed(before) > 0 ? "comma or a )" : isHeading ? "{" : "semicolon (;)";
    return { line: previous + 1, message: `a ${mark} is missing at the end of this line.` };
  }
  const open = unclosed(`${before}\n${text}`);
  if (open) return { message: `'${token}' : syntax error. A ${open > 0 ? ")" : "("} is missing.` };
  const follows = text.split(token).some((part, at, all) => at < all.length - 1 && /[\w.)\]]\s+$/.test(part));
  if (!startsStatement || !follows) return undefined;
  return { message: `'${token}' : syntax error. Is a word misspelt before it, or a ; or an operator missing?` };
}

function unmatchedCall(name: string, text: string, known: string[], code: string) {
  if (/^texture/.test(name) && FUNCTIONS.includes(name) && text.includes("iChannel")) {
    return "A picture is read at a vec2. A cube map is read at a vec3, and its channel needs a Sky.";
  }
  const isDefined = FUNCTIONS.includes(name) || new RegExp(`\\w\\s+${name}\\s*\\([^()]*\\)\\s*\\{`).test(code);
  const meant = !isDefined && nearest(name, known);
  if (!isDefined) return meant ? `Did you mean ${meant}?` : "No function of this name comes before this line.";
  const inCall = (before: string) => count(before, "(") > count(before, ")");
  const decimal = !/^tex/.test(name) && decimalFor(text.slice(text.search(`\\b${name}\\s*\\(`)), inCall);
  return decimal ? `${MIXED} ${decimal}` : "Check the number and the types of its arguments.";
}

/** `source` is the text that the compiler `said` this of, at `line`, and `program` is all the user's code. */
export function advise(said: string, source: string, line: number, program: string): Advice {
  const [code, all] = [source, program].map(withoutComments);
  const lines = code.split("\n");
  const text = lines[line - 1] ?? "";
  const [, token = "", fault = ""] = /^'(.*?)' : (.*)/.exec(said) ?? [];
  const known = [...wordsOf(all), ...FUNCTIONS, ...Object.keys(SHADERTOY), ...CHANNELS, "float", "vec2", "vec3"];
  const also = (advice?: string | false) => ({ message: advice ? `${said}. ${advice}` : said });

  const foreign = forVsCode(source.split("\n")[line - 1] ?? "");
  if (foreign) return { message: foreign };
  if (NO_ENTRY.test(said)) return missingEntry(code);
  if (/^syntax error/.test(fault)) return syntaxError(token, lines, line) ?? also();
  if (token === "include") return { message: "#include is not supported. Paste the file's code in its place." };
  if (/^sampler.*(Shadow|Array)$/.test(token))
    return { message: `nbsky has nothing to give a ${token}. Use a sampler2D or a samplerCube.` };
  if (/^no matching/.test(fault) && /^\w+$/.test(token)) return also(unmatchedCall(token, text, known, all));
  if (/^undeclared/.test(fault)) {
    const meant = nearest(token, known);
    return also(meant ? `Did you mean ${meant}?` : "Declare it, with its type, before this line.");
  }
  const [, from, to] = /^cannot convert from '(.*)' to '(.*)'/.exec(fault) ?? [];
  const sizeOf = (type: string) => /\d-component|\dX\d/.exec(type)?.[0];
  if (from && sizeOf(from) !== sizeOf(to)) {
    return {
      message: `'=' : dimension mismatch: the right side is ${typeName(from)}, and the left is ${typeName(to)}.`,
    };
  }
  if (/\bint'/.test(fault) && /\bfloat'/.test(fault)) {
    const operator = token === "assign" ? "=" : token;
    const touches = (before: string, after: string) =>
      before.replace(/[\s(]*$/, "").endsWith(operator) || after.replace(/^[\s)]*/, "").startsWith(operator);
    const decimal = decimalFor(text, touches) ?? "Write a whole number as 1.0, or convert with float(...) or int(...).";
    return { message: `'${operator}' : ${MIXED} ${decimal}` };
  }
  const decimal = token === "return" && decimalFor(text);
  return also(decimal && `${MIXED} ${decimal}`);
}
