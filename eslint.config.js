import js from "@eslint/js";
import jsdoc from "eslint-plugin-jsdoc";
import globals from "globals";

export default [
  { ignores: [".venv/", "build/", "dist/", "nbsky-notebooks/"] },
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
