// The entry of the editor's bundle: all that only a widget with an editor needs.

import exercise from "./exercise/exercise.css";
import work from "../work/work.css";

export { AnswerForm } from "./exercise/answer-form";
export { shaderBar } from "./shader/files";
export { createEditor } from "../ui/codemirror";
export const styles = exercise + work;
