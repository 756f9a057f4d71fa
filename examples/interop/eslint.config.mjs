import js from "@eslint/js";

const globals = ["console", "fetch", "process", "URL", "URLSearchParams"];

export default [
  js.configs.recommended,
  { languageOptions: { globals: Object.fromEntries(globals.map((name) => [name, "readonly"])) } },
];
