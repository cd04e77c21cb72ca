// CommonJS, because "type": "module" in package.json would also apply to the scripts that JupyterLab runs
// from .venv, and break them.
const js = require("@eslint/js");
const globals = require("globals");
const typescript = require("typescript-eslint");

module.exports = typescript.config(
  { ignores: [".*/", "build/", "dist/", "nbsky-notebooks/", "nbsky/static/"] },
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  { files: ["tests/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["*.js", "*.mjs"], languageOptions: { globals: globals.node } },
);
