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
    "editor.occurrencesHighlight": "off",
    "window.title": "${rootName}",
  });
  const { page } = editor;
  async function shoot(name, clip?) {
    await page.mouse.move(0, 0);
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

    await editor.expand("Pipelines", "masked-copy");
    await editor.expand("Pipelines", "analytics");
    await editor.open(PENDING, "ALTER amount_eur");
    await editor.command("schemaDrift.preview");
    await editor.webview.getByText("Old row").first().waitFor();
    await shoot("editor");
    await editor.quickFix("Backfill");
    await shoot("quick-fix", { x: 348, y: 30, width: 800, height: 330 });
    await page.keyboard.press("Escape");

    await editor.closeAll();
    await editor.configure("workbench.colorTheme", "Light Modern");
    await query(server.url, "ALTER TABLE products ADD discount int");
    await editor.command("schemaDrift.refresh");
    await editor.row("Drift", "products.discount").waitFor();
    await editor.rowAction("History", "V12__", "Show Schema Changes", editor.diffEditor);
    await editor.command("schemaDrift.search", "orders.amount");
    await editor.row("History", "Rename amount").waitFor();
    await shoot("history");
  } finally {
    await editor.close();
    await server.dispose();
  }
}

void main();
