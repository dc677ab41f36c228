import { describeStep } from "../../findings/evolution-steps";
import type { TimedStep, WarehouseStep } from "../../pipelines/consequence";
import type { DestinationColumn, DestinationTable } from "../../pipelines/destination";
import { comment, oneLine } from "../../schema/ddl/comment";
import { terminated } from "../../schema/ddl/guard";
import { stepSql } from "./steps";
import { hasPlaceholder, PLACEHOLDER, tableRef, type Target } from "./target";

const TIMES: readonly TimedStep["when"][] = ["before the migration", "after the next sync"];

/** An evolution script, without its header. */
export function scriptBody(steps: readonly TimedStep[], target: Target): string {
  const queries = new Set(steps.flatMap(({ step }) => counterQueries(target, step)));
  const instruction = `PLACEHOLDER: replace ${PLACEHOLDER} with the tool's counter. It ends the newest name that this lists:`;
  const blocks = queries.size === 0 ? [] : [`${comment([instruction, ...queries].join("\n"))}\n`];
  for (const time of TIMES) {
    const due = steps.filter(({ when }) => when === time);
    if (due.length > 0)
      blocks.push(`${comment(`==== Run ${time} ====`)}\n`, ...due.map(({ step }) => stepBlock(target, step)));
  }
  const body = blocks.join("\n");
  return schemaInstruction(target, body) + body;
}

function schemaInstruction({ warehouse }: Target, body: string): string {
  const { schemaPlaceholder: placeholder, title } = warehouse;
  if (placeholder === undefined || !body.includes(warehouse.quote(placeholder))) return "";
  const lines = [
    `PLACEHOLDER: replace ${placeholder} with the one that the pipeline writes to; ${title} needs it.`,
    "Set the pipeline's schema, and later scripts name it.",
  ];
  return `${comment(lines.join("\n"))}\n\n`;
}

function stepBlock(target: Target, step: WarehouseStep): string {
  const { statements, note } = stepSql(target, step);
  const lines = step.kind === "manual" ? ["By hand:", step.instruction] : [];
  if (step.kind !== "manual" && step.kind !== "statement") lines.push(oneLine(describeStep(step)));
  if (note !== undefined) lines.push(note);
  const heading = lines.length === 0 ? "" : `${comment(lines.join("\n"))}\n`;
  return heading + statements.map((sql) => terminated(target.warehouse.id, sql)).join("");
}

/** The queries that find the real names behind a step's placeholders. */
function counterQueries(target: Target, step: WarehouseStep): string[] {
  if (step.kind === "joinTables")
    return [step.from, step.to].filter(hasPlaceholder).map((table) => counterQuery(target, table));
  if (!("table" in step)) return [];
  if (hasPlaceholder(step.table)) return [counterQuery(target, step.table)];
  const columns = step.kind === "backfill" || step.kind === "joinColumns" ? [step.from, step.to] : [];
  return columns.filter(hasPlaceholder).map((column) => counterQuery(target, step.table, column));
}

function counterQuery(target: Target, table: DestinationTable, column?: DestinationColumn): string {
  const { warehouse } = target;
  const { schema } = tableRef(target, table);
  const [view, schemaName, tableName, columnName] = warehouse.statements.columnList(schema);
  const sought = column ? columnName : tableName;
  const pattern = `${(column ?? table).name.slice(0, -PLACEHOLDER.length).replace(/[\\[\p{C}]/gu, "_")}%`;
  const conditions = [
    ...(schema === null ? [] : [`${schemaName} = ${warehouse.literal(schema)}`]),
    ...(column ? [`${tableName} = ${warehouse.literal(table.name)}`] : []),
    `${sought} LIKE ${warehouse.literal(pattern)}`,
  ];
  return `  SELECT DISTINCT ${sought} FROM ${view} WHERE ${conditions.join(" AND ")};`;
}
