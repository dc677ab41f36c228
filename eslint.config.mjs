import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

/** Data flows down this list: a folder imports only from those before it. */
const LAYERS = [
  "text",
  "schema",
  "sql",
  "runners",
  "history",
  "warehouses",
  "formats",
  "pipelines",
  "findings",
  "fixes",
  "analysis",
  "live",
  "workspace",
  "lsp",
  "cli",
];
const FIRST_WITH_IO = LAYERS.indexOf("live");

const layerRules = LAYERS.map((layer, position) => {
  const later = LAYERS.slice(position + 1);
  const patterns = [{ regex: "^vscode$|/client/", message: "The server knows nothing of the client." }];
  if (later.length > 0)
    patterns.push({ regex: `^(\\.\\./)+(${later.join("|")})(/|$)`, message: "Import only from earlier layers." });
  if (position < FIRST_WITH_IO)
    patterns.push({
      regex: "^(node:(fs|child_process|net|os|process)|pg|mysql2)(/|$)",
      message: "No input or output here.",
    });
  return { files: [`server/src/${layer}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
});

export default defineConfig(
  { ignores: ["dist", "out", ".vscode-test"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  // The compiler knows the globals of the source; scripts and tests fail at once on a name that is not there.
  { rules: { "no-undef": "off", eqeqeq: "error" } },
  {
    files: ["{client,server,shared}/**/*.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": "off",
    },
  },
  layerRules,
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  {
    files: ["client/**"],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex: "/server/", message: "Ask the server." }] }] },
  },
);
