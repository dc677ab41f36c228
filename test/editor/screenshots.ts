// Takes the pictures in docs/images again, from the packaged extension on the example.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PROJECT_ROOT } from "../support/cli";
import { query } from "../support/servers";
import { openEditor } from "./editor";
import { PASSWORD, PENDING, shopWithStaging } from "./shop";

async function main() {
  const { folder, server } = await shopWithStaging();
  const editor = await openEditor(folder, {
    "security.workspace.trust.enabled": false,
    "workbench.colorTheme": "Dark Modern",
    "window.commandCenter": false,
    "breadcrumbs.enabled": false,
    "schemaDrift.pollInterval": 1,
  });
  const { page } = editor;
  async function shoot(name, clip) {
    // Animations end, and squiggles are drawn.
    await sleep(1500);
    await page.screenshot({ path: join(PROJECT_ROOT, `docs/images/${name}.png`), clip });
  }
  try {
    await editor.statusBar.click();
    await editor.rowAction("Drift", "staging", "Switch Connection On", page.getByText("Sign in to"));
    await page.getByRole("button", { name: "Allow" }).click();
    await editor.answer("Password for reader", PASSWORD);
    await editor.row("Drift", "no drift").waitFor();

    await editor.open(PENDING, "amount_eur");
    await editor.quickFix("Backfill");
    await shoot("quick-fix");
    await page.keyboard.press("Escape");

    await editor.command("schemaDrift.preview");
    await editor.webview.getByText("Old row").first().waitFor();
    await shoot("editor");

    await editor.closeAll();
    await editor.configure("workbench.colorTheme", "Light Modern");
    await query(server.url, "ALTER TABLE products ADD discount int");
    await editor.row("Drift", "products.discount").waitFor();
    await editor.rowAction("History", "V12__", "Show Schema Changes", editor.diffEditor);
    await editor.command("schemaDrift.search", "orders.amount");
    await shoot("history");
  } finally {
    await editor.close();
    await server.dispose();
  }
}

void main();
