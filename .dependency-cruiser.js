// Holds the frontend's folders in order: each may import only from those before it. See docs/architecture.md.

const ORDER = [
  "platform|shaders",
  "glsl",
  "gpu",
  "assets",
  "runtime",
  "ui",
  "scene|pipeline|work",
  "inspector",
  "textbook",
  "widgets",
  "hosts",
  "site",
];
const inFolders = (names) => `^nbsky/frontend/(${names.join("|")})/`;

module.exports = {
  forbidden: [
    ...ORDER.slice(0, -1).map((names, at) => ({
      name: `${names} is below ${ORDER[at + 1]}`,
      severity: "error",
      from: { path: inFolders([names]) },
      to: { path: inFolders(ORDER.slice(at + 1)) },
    })),
    {
      name: "a folder has its place in the order",
      severity: "error",
      from: {},
      to: { path: "^nbsky/frontend/.*/", pathNot: inFolders(ORDER) },
    },
    // A class and its parts may name each other's types. Code that imports itself round a ring may not.
    {
      name: "no cycle",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: "node_modules" },
    tsConfig: { fileName: "tsconfig.json" },
  },
};
