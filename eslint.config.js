// CommonJS, because "type": "module" in package.json would also apply to the scripts that JupyterLab runs
// from .venv, and break them.
const js = require("@eslint/js");
const jsdoc = require("eslint-plugin-jsdoc");
const globals = require("globals");

module.exports = [
  { ignores: [".*/", "build/", "dist/", "nbsky-notebooks/"] },
  {
    files: ["nbsky/frontend/**/*.js", "tests/**/*.js"],
    languageOptions: { globals: globals.browser },
    plugins: { jsdoc },
    rules: {
      ...js.configs.recommended.rules,
      "jsdoc/check-param-names": ["error", { checkDestructured: false }],
      "jsdoc/require-jsdoc": [
        "error",
        {
          publicOnly: true,
          require: { ArrowFunctionExpression: true, ClassDeclaration: true, FunctionDeclaration: true },
        },
      ],
      "jsdoc/valid-types": "error",
    },
  },
];
