import { builtInShape } from "../../server/src/schema/type-shape";

/** Builders of destination tables, whose types are given as PostgreSQL spells them. */
export function destinationFor(warehouse) {
  const column = (name, type, sourceId, more = {}) => ({
    name,
    type: warehouse.typeFor(builtInShape("postgres", type)),
    nullable: true,
    oldRows: "values",
    newRows: "values",
    source: { id: sourceId, name: "source" },
    ...more,
  });
  const table = (name, ...columns) => ({
    name,
    source: { id: 1, schema: "public", name: "source" },
    state: "live",
    oldRows: "kept",
    columns: [column("id", "integer", 0, { nullable: false }), ...columns],
  });
  return { column, table, frozen: (name, type, sourceId) => column(name, type, sourceId, { newRows: "null" }) };
}

export const afterSync = (...steps) => steps.map((step) => ({ when: "after the next sync", step }));
