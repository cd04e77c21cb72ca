// Where a uniform starts if no comment says: at its initialiser, or at what suits its name. A book sets these in C++.
// See also nbsky/glsl/starts.py.

import conventions from "../../glsl/conventions.json";
import { MESH } from "../glsl/builtins";
import { NUMBER, readComment } from "../glsl/comments";
import type { Variable } from "../glsl/declarations";
import type { Member } from "../glsl/members";
import { textsOf } from "../glsl/preprocessor";
import type { ProgramPass } from "../glsl/program";
import { shapeOf } from "../inspector/code/types";
import { isDesktop } from "./desktop/version";
import { attributeRole, matches, uniformRole } from "./names";

const CONSTRUCTOR = /(?:float|u?int|bool|[biu]?vec[234]|mat[234])(?:\[\w*])?\(|[(){}]/g;

function sizeOf(type: string) {
  const { rows = 0, columns = 0 } = shapeOf(type) ?? {};
  return rows * columns;
}

/** The numbers of an initialiser, as a comment gives them. Empty if there is none, and undefined if it is not plain. */
export function initialValue({ initialiser, type, length }: Variable) {
  if (!initialiser) return "";
  const items = textsOf(initialiser.slice(1, -1)).join("").replace(CONSTRUCTOR, "").split(",");
  if (!sizeOf(type) || !items.every((item) => matches(`${NUMBER}[fu]?|true|false`, item.toLowerCase())))
    return undefined;
  if (length) return items.length === Number(length.join("")) * sizeOf(type) ? items.join(", ") : undefined;
  if (items.length === 1 && type.startsWith("mat")) return parseFloat(items[0]) === 1 ? "" : undefined;
  return [1, sizeOf(type)].includes(items.length) ? items.join(", ") : undefined;
}

/** Whether the vertex shader brings its own inputs, as a book's does, and does not count on three.js's. */
export function isPair({ vertex }: ProgramPass) {
  if (!vertex) return false;
  const inputs = vertex.having("in", "attribute").map(({ name }) => name);
  // It may also just spell out three.js's.
  const isThree =
    inputs.includes("position") && ["projectionMatrix", "modelViewMatrix"].every((name) => vertex.words.has(name));
  return isDesktop(vertex) || (!isThree && inputs.some((name) => attributeRole(name) === "position"));
}

/** Code that uses three.js's camera means something of its own by a name such as `view` or `eye`. */
export function cameraRole(name: string, type: string, pass: ProgramPass) {
  const hasThreeCamera = pass.vertex?.words.has("projectionMatrix") && !isPair(pass) && !isDesktop(pass.modern);
  return hasThreeCamera && !Object.hasOwn(MESH, name) ? undefined : uniformRole(name, type);
}

/** Of several lights, only the first is on. */
function usualValue({ name, type, count }: Member, code: string) {
  const path = name.toLowerCase().replace(/_|\[\d+]/g, "");
  const own = /\w*$/.exec(name)![0];
  const row = conventions.starts.find(
    (each) =>
      matches(each.type, type) &&
      new RegExp(each.name).test(path) &&
      (!each.code || new RegExp(each.code.replace("NAME", own)).test(code)),
  );
  if (!row) return "";
  const element = (isLater: boolean) => {
    const numbers = isLater && row.isLight ? row.value.map(() => 0) : row.value;
    return type === "vec4" ? [...numbers, row.w ?? 1] : numbers;
  };
  const numbers = Array.from({ length: Math.min(count ?? 1, 4096) }, (_, at) =>
    element(at > 0 || /\[[1-9]/.test(name)),
  );
  return `${numbers.flat().join(", ")} ${row.range ? `in [${row.range.join(", ")}]` : "color"}`;
}

/** A uniform's comment, with a starting value if it has none. Undefined for one that cannot be set. */
export function withStart(variable: Member, comment: string, pass: ProgramPass) {
  const [initial, size] = [initialValue(variable), sizeOf(variable.type) * (variable.count ?? 1)];
  if (initial === undefined) return undefined;
  const said = readComment(comment, Math.max(size, 1));
  if (said.value) return comment;
  const isOpen = !variable.initialiser && !said.bounds.some(Boolean) && isPair(pass);
  const start = isOpen ? usualValue(variable, `${pass.modern.code}\n${pass.vertex!.code}`) : initial;
  return start && comment ? `${start}: ${comment}` : start || comment;
}
