import { Disposable, StatusBarAlignment, window } from "vscode";
import type { Status } from "../../shared/protocol";
import type { Server } from "./server";

export function statusBarItem(server: Server): Disposable {
  const item = window.createStatusBarItem("schemaDrift.status", StatusBarAlignment.Left);
  item.name = "Schema Drift";
  item.command = "workbench.view.extension.schemaDrift";
  const subscription = server.onStatus((status) => {
    if (status.sources.length === 0) return item.hide();
    item.text = textOf(status);
    item.tooltip = tooltipOf(status);
    item.accessibilityInformation = { label: `Schema Drift. ${item.tooltip}` };
    item.show();
  });
  return Disposable.from(item, subscription);
}

function textOf({ busy, sources, alarms, unreachable }: Status): string {
  const pending = sources.reduce((sum, source) => sum + source.pending, 0);
  return [
    `$(${busy ? "loading~spin" : "database"}) ${pending} pending`,
    alarms.all > 0 ? `$(warning) ${alarms.all}` : "",
    unreachable.length > 0 ? "$(debug-disconnect)" : "",
  ]
    .filter(Boolean)
    .join(" ");
}

function tooltipOf({ sources, unreachable }: Status): string {
  return [
    ...sources.map(({ label, rule }) => (sources.length > 1 ? `${label}: ${rule}` : rule)),
    ...unreachable.map((name) => `${name} cannot be read, so its drift is unknown.`),
  ].join("\n");
}
