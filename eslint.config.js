import js from "@eslint/js";
import globals from "globals";

const WORKLETS = "**/*-worklet.js";
const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  js.configs.recommended,
  { ignores: [WORKLETS], languageOptions: { globals: globals.browser } },
  { files: [WORKLETS], languageOptions: { globals: globals.audioWorklet } },
  {
    rules: {
      eqeqeq: "error",
      "no-console": "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...MARKUP_SINKS.map((property) => ({
          property,
          message: "Titles are untrusted: build DOM nodes instead.",
        })),
      ],
    },
  },
];
