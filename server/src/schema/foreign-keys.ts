import { dependentsOf, keyOf, type Catalog } from "./catalog";
import type { Constraint, Reference, Table } from "./table";

export type ForeignKey = Constraint & { readonly references: Reference };

export interface IncomingKey {
  readonly child: Table;
  readonly key: ForeignKey;
}

export function foreignKeysOf(table: Table): ForeignKey[] {
  return table.constraints.filter((constraint): constraint is ForeignKey => constraint.references !== undefined);
}

/** The foreign keys that point at the table, its own included. */
export function keysReferringTo(catalog: Catalog, table: Table): IncomingKey[] {
  const target = keyOf(catalog.dialect, table);
  return dependentsOf(catalog, table).flatMap((child) =>
    foreignKeysOf(child)
      .filter(({ references }) => keyOf(catalog.dialect, references.table) === target)
      .map((key) => ({ child, key })),
  );
}
