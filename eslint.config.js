import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["build*/", "hosts/web/src/generated/"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["**/*.ts"],
    extends: ts.configs.recommendedTypeChecked,
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    // What tests leave on a page's window, for the functions that they send there.
    files: ["tests/web/*.js"],
    languageOptions: {
      globals: Object.fromEntries(
        "advance attach element errors fx gl handle keeper lens seen settle source upload"
          .split(" ")
          .map((name) => [name, "readonly"]),
      ),
    },
  },
);
