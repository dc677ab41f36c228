import type { Location } from "vscode-languageserver-protocol";
import type {
  Preview,
  PreviewColumn,
  PreviewComparison,
  PreviewNote,
  PreviewPipeline,
  PreviewTable,
} from "../../shared/preview";
import { html, type Html } from "./html";

const SEVERITY_TITLES = { error: "Error", warning: "Warning", info: "Note" };

export function previewHtml(preview: Preview | null): Html {
  if (!preview) return html`<p class="quiet">Open a migration to see what it does to your pipelines.</p>`;
  const { migration, changes, errors } = preview;
  const changeItems = changes.map(
    ({ summary, detail, location }) => html`<li>${link(location, summary)} <span class="quiet">${detail}</span></li>`,
  );
  return html`<h1>${migration}</h1>
    ${notesHtml(errors)}
    ${
      changes.length === 0
        ? html`<p class="quiet">It changes no table.</p>`
        : html`<details id="changes" ${changes.length > 8 ? "" : "open"}>
            <summary>${changes.length} ${changes.length === 1 ? "change" : "changes"} to the source</summary>
            <ul class="changes">
              ${changeItems}
            </ul>
          </details>`
    }
    ${destinationsHtml(preview)}`;
}

function destinationsHtml({ pending, otherPending, pipelines }: Preview): Html {
  if (!pending) return html`<p class="quiet">This migration is applied. Only pending ones are previewed.</p>`;
  if (pipelines.length === 0)
    return html`<p>
      No pipeline copies this database yet. <a href="command:schemaDrift.addPipeline">Add a pipeline</a> to see what it
      will do.
    </p>`;
  const others =
    otherPending > 0 ? html`<p class="quiet">“After” is after all ${otherPending + 1} pending migrations.</p>` : "";
  return html`${others}${pipelines.map(pipelineHtml)}`;
}

function pipelineHtml({ name, tool, run, notes, comparisons }: PreviewPipeline): Html {
  const troubled = run === "continues" && notes.some(({ severity }) => severity !== "info");
  const unaffected = notes.length + comparisons.length === 0;
  return html`<section aria-label="${name}">
    <h2>
      ${name} <span class="quiet">${tool}</span> <span class="verdict ${troubled ? "warning" : run}">${run}</span>
    </h2>
    ${notesHtml(notes)} ${comparisons.map((comparison) => comparisonHtml(comparison, run === "halts"))}
    ${unaffected ? html`<p class="quiet">This migration changes nothing in its destination.</p>` : ""}
  </section>`;
}

function notesHtml(notes: readonly PreviewNote[]): Html[] {
  return notes.map(
    ({ severity, message, location }) =>
      html`<p class="note ${severity}">
        <strong>${SEVERITY_TITLES[severity]}</strong> ${message}
        ${link(location, `Line ${location.range.start.line + 1}`)}
      </p>`,
  );
}

function comparisonHtml({ before, after }: PreviewComparison, halts: boolean): Html {
  const side = (title: string, tables: Html[]): Html =>
    html`<div>
      <h3>${title}</h3>
      ${tables.length === 0 ? html`<p class="quiet">No table</p>` : tables}
    </div>`;
  const [was, becomes] = [
    before.map((table) => tableHtml(table, false)),
    after.map((table) => tableHtml(table, true, halts)),
  ];
  return html`<div class="comparison">${side("Before", was)}${side("After", becomes)}</div>`;
}

function tableHtml(
  { name, frozen, hasOldRows, columns, omittedColumns }: PreviewTable,
  withNewRow: boolean,
  halts = false,
): Html {
  const row = (title: string, age: "oldRows" | "newRows", absence: string | undefined): Html =>
    html`<tr>
      <th scope="row">${title}</th>
      ${
        absence === undefined
          ? columns.map((column) => cellHtml(column, age))
          : html`<td class="absent" colspan="${columns.length}">${absence}</td>`
      }
    </tr>`;
  const headers = columns.map(
    (column) =>
      html`<th scope="col" class="${column.changed && withNewRow ? "changed" : ""}">
        ${column.name}<small>${column.type}</small>
      </th>`,
  );
  return html`<div class="grid" role="group" tabindex="0" aria-label="${name}">
    <table>
      <caption>
        ${name} ${frozen ? html`<span class="verdict warning">frozen</span>` : ""}
        ${omittedColumns > 0 ? html`<span class="quiet">${omittedColumns} ${omittedColumns === 1 ? "column" : "columns"} not shown</span>` : ""}
      </caption>
      <tr>
        <td></td>
        ${headers}
      </tr>
      ${row("Old row", "oldRows", hasOldRows ? undefined : "not in this table")}
      ${withNewRow ? row("New row", "newRows", frozen ? "never arrives" : halts ? "not copied while it is halted" : undefined) : ""}
    </table>
  </div>`;
}

function cellHtml(column: PreviewColumn, age: "oldRows" | "newRows"): Html {
  return column[age] === "null" ? html`<td class="null">NULL</td>` : html`<td>value</td>`;
}

function link(location: Location, text: string): Html {
  return html`<a href="command:schemaDrift.open?${encodeURIComponent(JSON.stringify([location]))}">${text}</a>`;
}
