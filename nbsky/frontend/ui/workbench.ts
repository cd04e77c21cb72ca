// The entry of the editor's bundle: all that only a widget with an editor needs.

import exercise from "../widgets/exercise/exercise.css";
import work from "../work/work.css";

export { AnswerForm } from "../widgets/exercise/answer-form";
export { shaderBar } from "../widgets/shader/files";
export { createEditor } from "./codemirror";
export const styles = exercise + work;
