import { addMapping } from "../../formats/neosync/edit";
import type { DialectName } from "../../schema/dialect-name";
import { shapeOf } from "../../schema/type-shape";
import { spellsName, tokensOf } from "../../sql/names-in-sql";
import type { Token } from "../../sql/syntax/scanner";
import { jobEdit } from "./remedies";
import { isMasking } from "./unmapped";
import { firstMention, labelOf, leaks, type MappedTable, type Verdict } from "./verdict";

const AFTER_A_VALUE = new Set([",", "FROM", "WHERE", "RETURNING", ";"]);

/** Under Passthrough: a text column with no mapping, which a pending `UPDATE` fills from one that the job masks. */
export function unmaskedByBackfill(subject: MappedTable): Verdict[] {
  const { job, mapped, table, catalog, lineage, rules, files } = subject;
  if (rules.onNewColumn !== "passthrough") return [];
  const masks = mapped.mappings.filter(isMasking);
  return lineage.pendingChanges(table.id).flatMap(({ change, place }) => {
    if (change.kind !== "updateRows") return [];
    const tokens = tokensOf(catalog.dialect, files.read(place.file)?.slice(place.start, place.end) ?? "");
    return change.columns.flatMap((name): Verdict[] => {
      const id = change.table.columns.find((column) => column.name === name)?.id;
      const column = table.columns.find((one) => one.id === id);
      if (!column || shapeOf(catalog, column.type).kind !== "text") return [];
      const value = valueAssigned(catalog.dialect, tokens, name);
      const mask = masks.find((one) => value.some((token) => spellsName(catalog.dialect, token, one.column.text)));
      if (!mask || mapped.mappings.some((one) => one.column.text === column.name)) return [];
      const title = `Map ${column.name} as ${mask.column.text} is mapped in the Neosync job`;
      return [
        {
          ...leaks(
            `Neosync will copy ${labelOf(subject, column.name)} in clear: it has no mapping, and is filled from ${mask.column.text}, which the job masks.`,
          ),
          table: table.name,
          column: column.name,
          origin: { tableId: table.id, columnId: column.id, kinds: ["addColumn"] },
          inJob: firstMention(mapped),
          remedies: [jobEdit(subject, title, () => addMapping(job, mapped, column.name, mask))],
        },
      ];
    });
  });
}

/** What stands after the first `column =`. */
function valueAssigned(dialect: DialectName, tokens: readonly Token[], column: string): readonly Token[] {
  const at = tokens.findIndex((token, index) => spellsName(dialect, token, column) && tokens[index + 1]?.key === "=");
  const rest = at < 0 ? [] : tokens.slice(at + 2);
  let depth = 0;
  const end = rest.findIndex(({ key }) => {
    depth += Number(key === "(") - Number(key === ")");
    return depth === 0 && AFTER_A_VALUE.has(key);
  });
  return end < 0 ? rest : rest.slice(0, end);
}
