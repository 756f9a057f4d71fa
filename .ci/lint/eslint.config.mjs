import js from "@eslint/js";

// tsc finds undefined names, and knows the globals of Node and of browsers.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
