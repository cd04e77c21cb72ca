// The bundle for shaders as textbooks write them: on a mesh, or in desktop GLSL. docs/textbook-shaders.md describes them.

import type { Textbook } from "../pipeline/mesh";
import { Drawer } from "./mesh/drawer";
import { cameraRole } from "./starts";

export { translate } from "./desktop/translating";
export { isPair, withStart } from "./starts";

export const meshDrawer: Textbook["meshDrawer"] = (kit, gpu) => new Drawer(kit, gpu);
export const isFilled: Textbook["isFilled"] = (name, type, pass) => Boolean(cameraRole(name, type, pass));
