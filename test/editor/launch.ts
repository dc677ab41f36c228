// Starts a real VS Code with the packaged extension installed: code-server in Chromium, or with DESKTOP_VSCODE=stable
// (or a version) the desktop build, which @vscode/test-electron downloads.
import { downloadAndUnzipVSCode, resolveCliArgsFromVSCodeExecutablePath } from "@vscode/test-electron";
import { buildSync } from "esbuild";
import { execFileSync, execSync, spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { _electron, chromium } from "playwright-core";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { until } from "../lsp/client";
import { program } from "../support/programs";

const VIEWPORT = { width: 1400, height: 860 };
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "window.dialogStyle": "custom",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

export async function launch(folder: string, settings = {}) {
  const home = mkdtempSync(join(tmpdir(), "schema-drift-editor-"));
  const paths = { home, folder, vsix: join(home, "extension.vsix"), driver: join(home, "extensions/driver") };
  execSync(`npm run package -- --out "${paths.vsix}"`, { stdio: "pipe" });
  // A new profile adopts the extensions that it finds in its folder.
  cpSync(join(__dirname, "driver/package.json"), join(paths.driver, "package.json"));
  buildSync({
    entryPoints: [join(__dirname, "driver/main.ts")],
    outdir: paths.driver,
    bundle: true,
    platform: "node",
    external: ["vscode"],
  });
  mkdirSync(join(home, "data/User"), { recursive: true });
  writeFileSync(join(home, "data/User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));

  let driver;
  const pipe = join(process.platform === "win32" ? "\\\\?\\pipe" : "", home, "driver.sock");
  const listener = createServer((socket) => {
    driver = createProtocolConnection(socket, socket);
    driver.listen();
  })
    .listen(pipe)
    .unref();
  const profile = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const env = { ...process.env, SCHEMA_DRIFT_TEST_PIPE: pipe };
  const { page, stop } = await (process.env.DESKTOP_VSCODE ? startDesktop : startCodeServer)(paths, profile, env);
  page.setDefaultTimeout(60_000);

  /** Runs a function in the extension host. It gets the `vscode` API and `values`, and can use nothing else. */
  const run = async (action, ...values) =>
    (await until(() => driver, "the extension host")).sendRequest("run", { source: String(action), values });
  return {
    page,
    run,
    profile: join(home, "data"),
    async reload() {
      const reloading = run(
        (vscode) => void setTimeout(vscode.commands.executeCommand, 0, "workbench.action.reloadWindow"),
      );
      await reloading.finally(() => (driver = undefined));
      await until(() => driver, "the extension host");
    },
    async close() {
      await stop();
      listener.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

async function startCodeServer({ home, folder, vsix }, profile, inherited) {
  // Its own launcher would take whichever Node is on the PATH.
  const bin = dirname(program("code-server"));
  const node = join(bin, "node");
  const entry = join(bin, "../share/code-server/out/node/entry.js");
  const common = [entry, ...profile, "--config", join(home, "c.yaml"), "--disable-telemetry", "--disable-update-check"];
  const env = { ...inherited, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: home };
  execFileSync(node, [...common, "--install-extension", vsix], { env, stdio: "pipe" });
  const listening = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"];
  const server = spawn(node, [...common, ...listening], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const killGroup = () => process.kill(-server.pid, "SIGKILL");
  process.on("exit", killGroup);
  let output = "";
  server.stdout.on("data", (chunk) => (output += chunk));
  const host = await until(() => /listening on http:..([\d.:]+)/.exec(output)?.[1], "code-server");
  const browser = await chromium.launch({ executablePath: program("chromium") });
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(`http://${host}/?${new URLSearchParams({ folder })}`, { timeout: 90_000 });
  async function stop() {
    await browser.close();
    process.off("exit", killGroup);
    killGroup();
  }
  return { page, stop };
}

async function startDesktop({ folder, vsix }, profile, env) {
  const executablePath = await downloadAndUnzipVSCode(process.env.DESKTOP_VSCODE);
  const [cli, ...cliArguments] = resolveCliArgsFromVSCodeExecutablePath(executablePath, { reuseMachineInstall: true });
  const shell = process.platform === "win32";
  execFileSync(cli, [...cliArguments, ...profile, "--install-extension", vsix], { shell, stdio: "pipe" });
  const args = [...profile, "--password-store=basic", folder];
  const application = await _electron.launch({ executablePath, args, env });
  const page = await application.firstWindow();
  await page.setViewportSize(VIEWPORT);
  return { page, stop: () => application.close() };
}
