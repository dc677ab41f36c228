import { setTransformer } from "../../formats/neosync/edit";
import { optionOf, type Mapping } from "../../formats/neosync/job";
import { titleOf } from "../../formats/neosync/transformers";
import type { Column } from "../../schema/table";
import { chooseTransformers } from "./choose";
import { misfitOf } from "./fit";
import { jobEdit, transformerRemedies } from "./remedies";
import { isMasking, REDEFINITION } from "./unmapped";
import { fails, labelOf, leaks, type MappedTable, type Outcome, type Verdict } from "./verdict";

/** Neosync never checks a mapping against its column's type: the insert finds out. */
export function misfitVerdict(subject: MappedTable, column: Column, mapping: Mapping): Verdict | undefined {
  const { catalog, job, table } = subject;
  if (mapping.stem === undefined) return undefined;
  const misfit = misfitOf(catalog, column, mapping.stem, (name) => optionOf(mapping, name));
  if (!misfit) return undefined;
  const cause = `${labelOf(subject, column.name)}: ${titleOf(mapping.stem)} ${misfit.reason}.`;
  const outcome: Outcome = misfit.certain
    ? fails(`Neosync will fail on ${cause}`, "transformer-mismatch")
    : { code: "transformer-mismatch", severity: "warning", message: `Neosync may fail on ${cause}` };
  // Whatever the job kept out of the copy stays out.
  const choices = chooseTransformers(subject, column, true);
  return {
    ...outcome,
    table: table.name,
    column: column.name,
    origin: { tableId: table.id, columnId: column.id, kinds: REDEFINITION },
    inJob: mapping.column,
    remedies: transformerRemedies(subject, column.name, choices, (transformer) =>
      setTransformer(job, mapping, transformer),
    ),
  };
}

/** A masked column that a pending file renames to a name which the job passes through. */
export function unmaskedByRename(subject: MappedTable): Verdict[] {
  const { job, mapped, table, lineage } = subject;
  const mappingOf = (name: string): Mapping | undefined => mapped.mappings.find(({ column }) => column.text === name);
  const renames = lineage
    .pendingChanges(table.id)
    .flatMap(({ change }) => (change.kind === "renameColumn" ? change : []));
  if (renames.length === 0) return [];
  return table.columns.flatMap((column) => {
    const oldName = renames.find((rename) => rename.column.id === column.id)?.before.name;
    const [former, mapping] = [oldName === undefined ? undefined : mappingOf(oldName), mappingOf(column.name)];
    if (!former || !isMasking(former) || mapping?.stem !== "passthrough") return [];
    const title = `Map ${column.name} as ${former.column.text} is mapped in the Neosync job`;
    return {
      ...leaks(
        `Neosync will copy ${labelOf(subject, former.column.text)} in clear: it is now ${column.name}, which the job passes through.`,
      ),
      table: table.name,
      column: former.column.text,
      origin: { tableId: table.id, columnId: column.id, kinds: ["renameColumn"] },
      inJob: mapping.column,
      remedies: [jobEdit(subject, title, () => setTransformer(job, mapping, former))],
    };
  });
}
