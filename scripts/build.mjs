// Bundles the extension and the CLI, which is also the language server, into dist/.
import { build } from "esbuild";
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";

const WASM = [
  "libpg-query/wasm/libpg-query.wasm",
  "web-tree-sitter/web-tree-sitter.wasm",
  "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm",
];
// Bundled CommonJS libraries expect these names.
const COMMONJS_NAMES = `import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;
const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  outdir: "dist",
  mainFields: ["module", "main"],
  logLevel: "warning",
};

rmSync("dist", { recursive: true, force: true });
// Split, so that a dialect, a driver or the language server is read only when it is needed.
await build({
  ...common,
  entryPoints: { cli: "server/src/cli/main.ts" },
  format: "esm",
  splitting: true,
  outExtension: { ".js": ".mjs" },
  banner: { js: COMMONJS_NAMES },
  external: ["pg-native"],
});
if (existsSync("client/src/extension.ts"))
  await build({ ...common, entryPoints: ["client/src/extension.ts"], format: "cjs", external: ["vscode"] });
for (const path of WASM) copyFileSync(createRequire(import.meta.url).resolve(path), `dist/${basename(path)}`);
