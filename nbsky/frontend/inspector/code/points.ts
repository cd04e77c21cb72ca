// The moments at which a line has just run. A line may be left in several ways, and each records: the last one counts.

import type { Point, Rewriting } from "./rewriting";
import { rootOf, type Routine, statementsOf } from "./stage";
import type { Statement } from "./syntax";

/** Whether any token from `first` to `last` is on the line. */
export type Touches = (first: number, last: number) => boolean;

function ofLoop(rewriting: Rewriting, loop: Statement, touches: Touches) {
  const { kind, first, last, condition, increment, declared } = loop;
  const [body] = loop.children;
  if (kind === "do") {
    const start = touches(first, first) ? [rewriting.start(body)] : [];
    return touches(body.last + 1, last) ? [...start, rewriting.tested(condition!)] : start;
  }
  if (!touches(first, body.first - 1)) return [];
  if (kind === "while" && condition) return [rewriting.tested(condition)];
  // A counter shows its last turn, and not the value that ended the loop. Short shaders do real work in the increment.
  const changed = increment ? rewriting.stage.targetsOf(increment).map(rootOf) : [];
  const works = changed.some(({ text }) => !declared.some(({ name }) => name === text));
  return [rewriting.before(loop), rewriting.start(body), ...(works ? [rewriting.following(increment!)] : [])];
}

function ofStatement(rewriting: Rewriting, routine: Routine, statement: Statement, touches: Touches): Point[] {
  const { kind, first, last, children } = statement;
  if (!touches(first, last)) return [];
  switch (kind) {
    case "simple":
    case "label":
      return [rewriting.after(statement)];
    case "jump":
      return [rewriting.leaving(statement, routine)];
    case "block":
      return touches(first === routine.brace ? routine.first : first, first) ? [rewriting.start(statement)] : [];
    case "switch":
      return touches(first, (children[0]?.first ?? last) - 1) ? [rewriting.before(statement)] : [];
    case "if": {
      const [then, otherwise] = children;
      const tested = touches(first, then.first - 1) ? [rewriting.tested(statement.condition!)] : [];
      return otherwise && touches(then.last + 1, then.last + 1) ? [...tested, rewriting.start(otherwise)] : tested;
    }
    default:
      return ofLoop(rewriting, statement, touches);
  }
}

/** In the order of the code. */
export function pointsOf(rewriting: Rewriting, routine: Routine, touches: Touches) {
  const body = rewriting.stage.bodyOf(routine);
  const statements = statementsOf(body);
  const points = statements.flatMap((each) => ofStatement(rewriting, routine, each, touches));
  if (!touches(body.first, body.last)) return [rewriting.start(body)];
  const closed = statements.filter(({ kind, last }) => kind === "block" && touches(last, last));
  return (points.length ? points : closed.map((block) => rewriting.end(block))).sort((a, b) => a.at - b.at);
}
