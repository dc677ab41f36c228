// Bundles the extension and the CLI, which is also the language server, into dist/.
import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { noticesFor } from "./notices.mjs";

const WASM = [
  "libpg-query/wasm/libpg-query.wasm",
  "web-tree-sitter/web-tree-sitter.wasm",
  "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm",
];
/** Large libraries that few runs need. Each gets a file of its own, which is read on first use. */
const APART = { pg: "pg", mysql2: "mysql2/promise", "tree-sitter": "web-tree-sitter" };

const { resolve } = createRequire(import.meta.url);
const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  outdir: "dist",
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  lineLimit: 200,
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "bundleUrl" },
  metafile: true,
  logLevel: "warning",
};
const BUNDLE_URL = `"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;`;

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...common,
    entryPoints: { cli: "server/src/cli/launcher.ts", extension: "client/src/extension.ts" },
    external: ["vscode"],
  }),
  build({
    ...common,
    entryPoints: Object.entries(APART).map(([out, name]) => ({ in: resolve(name), out })),
    external: ["pg-native"],
  }),
  build({
    ...common,
    entryPoints: ["server/src/cli/main.ts"],
    plugins: [{ name: "apart", setup: leaveApart }],
    // A function, which the launcher calls.
    banner: { js: `(function (require, __filename, __dirname) { ${BUNDLE_URL}` },
    footer: { js: "})" },
  }),
]);
for (const path of WASM) copyFileSync(resolve(path), `dist/${basename(path)}`);
writeFileSync(
  "dist/NOTICES.txt",
  noticesFor([
    ...results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
    ...WASM.map((path) => resolve(path)),
  ]),
);
spawnSync(process.execPath, ["dist/cli.js", "check", "example"], {
  env: { ...process.env, SCHEMA_DRIFT_BUILD: "bytecode" },
});

function leaveApart(bundler) {
  for (const [file, name] of Object.entries(APART))
    bundler.onResolve({ filter: new RegExp(`^${name}$`) }, () => ({ path: `./${file}.js`, external: true }));
}
