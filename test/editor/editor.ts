// What a user does in the editor. Files are named relative to the workspace folder.
import { join } from "node:path";
import { until } from "../lsp/client";
import { launch } from "./launch";

export async function openEditor(folder: string, settings = {}) {
  const launched = await launch(folder, settings);
  const { page, run } = launched;
  const pane = (view) => page.locator(".pane", { has: page.locator(`.pane-header[aria-label^="${view}"]`) });
  const row = (view, text) => pane(view).locator(".monaco-list-row", { hasText: text }).first();
  const quickInput = page.locator(".quick-input-widget");
  const editor = {
    ...launched,
    pane,
    row,
    statusBar: page.locator('[id$="schemaDrift.status"]'),
    diffEditor: page.locator(".monaco-diff-editor"),
    webview: page.frameLocator("iframe.webview").frameLocator("#active-frame"),

    /** Does not wait for the command, which may be waiting for the user. */
    start: (command, ...values) =>
      run((vscode, ...all) => void vscode.commands.executeCommand(...all), command, ...values),
    command: (command, ...values) =>
      run(async (vscode, ...all) => void (await vscode.commands.executeCommand(...all)), command, ...values),

    /** Opens the file, with the cursor inside the first `text`, or else at the end. */
    open: (file, text?) =>
      run(
        async (vscode, path, text) => {
          const shown = await vscode.window.showTextDocument(vscode.Uri.file(path), { viewColumn: 1, preview: false });
          const whole = shown.document.getText();
          const position = shown.document.positionAt(text ? whole.indexOf(text) + 1 : whole.length);
          shown.selection = new vscode.Selection(position, position);
        },
        join(folder, file),
        text ?? "",
      ),

    active: () =>
      run(
        ({ window: { activeTextEditor: shown } }) =>
          shown && {
            path: shown.document.uri.path,
            text: shown.document.getText(),
            selected: shown.document.getText(shown.selection),
          },
      ),

    textOf: (file) =>
      run(async (vscode, path) => (await vscode.workspace.openTextDocument(path)).getText(), join(folder, file)),

    /** The two sides of the diff editor. */
    diff: () =>
      run(({ window, workspace }) => {
        const { original, modified } = window.tabGroups.activeTabGroup.activeTab.input;
        return Promise.all([original, modified].map(async (uri) => (await workspace.openTextDocument(uri)).getText()));
      }),

    /** Undoes the last edit to the file, in every file that it touched. */
    async undo(file) {
      await editor.open(file);
      let done = false;
      const undoing = editor.command("undo").finally(() => (done = true));
      const confirm = page
        .locator(".monaco-dialog-box")
        .getByRole("button", { name: /^(Undo|Yes)/ })
        .first();
      await until(async () => ((await confirm.isVisible()) ? confirm.click() : done));
      await undoing;
    },

    /** The errors and warnings in a file, or in all. */
    alarms: (file = "") =>
      run(
        (vscode, path) =>
          vscode.languages
            .getDiagnostics()
            .filter(([uri]) => uri.path.startsWith(vscode.Uri.file(path).path))
            .flatMap(([, diagnostics]) => diagnostics)
            .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
            .map(({ code, message }) => `${code.value}: ${message}`),
        join(folder, file),
      ),

    /** Opens the Quick Fix menu at the cursor, and returns the entry. */
    async quickFix(title) {
      const entry = page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
      await until(async () => {
        await page.keyboard.press("Escape");
        await editor.command("editor.action.quickFix");
        return entry.waitFor({ timeout: 3000 }).then(() => true);
      });
      return entry;
    },

    async applyFix(title) {
      const { x, y, height } = await (await editor.quickFix(title)).boundingBox();
      // The menu ignores the pointer until it has moved.
      await page.mouse.move(x + 40, y + height / 2, { steps: 3 });
      await page.mouse.click(x + 40, y + height / 2);
    },

    async pick(text) {
      await quickInput.locator(".monaco-list-row", { hasText: text }).first().click();
    },

    async answer(prompt, text) {
      await quickInput.getByText(prompt).first().waitFor();
      await quickInput.locator(".quick-input-box input").fill(text);
      await page.keyboard.press("Enter");
    },

    /** VS Code drops a click on a row or a lens that it is redrawing. */
    clickUntil: (target, isDone) =>
      until(async () => {
        if (await isDone()) return true;
        await target.click({ timeout: 5000 });
        return until(isDone, "the click to have an effect", 5000);
      }),

    /** Clicks a row's button until `outcome` shows. */
    rowAction: (view, text, action, outcome = quickInput) =>
      until(async () => {
        if (await outcome.isVisible()) return true;
        await row(view, text).hover();
        await row(view, text).getByRole("button", { name: action }).click({ timeout: 5000 });
        await outcome.waitFor({ timeout: 5000 });
        return true;
      }),

    expand: (view, text) =>
      editor.clickUntil(
        row(view, text).locator(".monaco-tl-twistie"),
        async () => (await row(view, text).getAttribute("aria-expanded")) === "true",
      ),

    configure: (key, value) =>
      run((vscode, key, value) => vscode.workspace.getConfiguration().update(key, value, true), key, value),

    /** Discards all unsaved text. */
    closeAll: () =>
      run(async ({ workspace, window, commands }) => {
        for (const document of workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
          await window.showTextDocument(document);
          await commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
        }
        await commands.executeCommand("workbench.action.closeAllEditors");
      }),
  };
  return editor;
}
