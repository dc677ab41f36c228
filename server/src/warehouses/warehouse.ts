import type { TypeShape } from "../schema/type-shape";
import type { Casts } from "./casts";
import type { Statements } from "./statements";

/** A kind of database that pipelines write to. */
export interface Warehouse {
  /** The `warehouse` setting. */
  readonly id: string;
  readonly title: string;
  /** The name that is stored for one written without quotes. */
  fold(name: string): string;
  /** Whether two stored column names that differ only in letter case are one name. */
  readonly ignoresCase: boolean;
  /** Of a column's name. Absent where none is documented. */
  readonly nameLimit?: { readonly size: number; readonly unit: "bytes" | "characters" };
  /** Stands for a schema that is not known, where a table cannot be named without one. */
  readonly schemaPlaceholder?: string;
  /** A stored name, as SQL. */
  quote(name: string): string;
  literal(text: string): string;
  /** The type that a copy of such a column usually gets. */
  typeFor(shape: TypeShape): string;
  /** The meaning of a type, as DDL or the warehouse's information schema spells it. */
  shapeOf(type: string): TypeShape;
  readonly statements: Statements;
  readonly casts: Casts;
}

export function fitsNameLimit({ nameLimit }: Warehouse, name: string): boolean {
  if (nameLimit === undefined) return true;
  return (nameLimit.unit === "bytes" ? Buffer.byteLength(name) : Array.from(name).length) <= nameLimit.size;
}
