import type { Step } from "../../history/history";
import type { Change } from "../../schema/change";
import { sameName, type QualifiedName } from "../../schema/table";
import type { PlacedChange } from "../../sql/execution";
import { groupBy } from "../../text/group";
import { memoize } from "../../text/memo";
import type { Difference } from "./compare-table";
import { isPrimaryKey } from "./members";

export const definitionsIn = memoize((steps: readonly Step[]) => new Definitions(steps));

/** Finds the statement that last defined a thing. */
export class Definitions {
  private readonly byTable: ReadonlyMap<number | undefined, PlacedChange[]>;
  private readonly typesAndDrops: readonly PlacedChange[];

  constructor(steps: readonly Step[]) {
    const all = steps.flatMap(({ changes }) => changes);
    this.byTable = groupBy(all, ({ change }) => ("table" in change ? change.table?.id : undefined));
    this.typesAndDrops = all.filter(({ change }) => change.kind === "changeType" || change.kind === "dropTable");
  }

  /** For a part that only the database has, the statement that made its table. */
  ofDifference({ changes: [first], table, column, member }: Difference): PlacedChange | undefined {
    if (first?.kind === "changeType") {
      const { before } = first;
      return this.typesAndDrops.findLast(
        ({ change }) => change.kind === "changeType" && before && change.after && sameName(before, change.after),
      );
    }
    if (!table) return undefined;
    if (first?.kind === "createTable") return this.ofDropped(table);
    if (column)
      return column.expected
        ? this.ofColumn(table.id, column.expected.id)
        : this.ofFormerColumn(table.id, column.live?.name ?? "");
    const name = member?.expected?.name;
    return this.last(table.id, (change) => {
      if (change.kind === "changePrimaryKey") return isPrimaryKey(member?.expected ?? member?.live);
      if (change.kind === "addIndex") return change.index.name === name;
      if (change.kind === "addConstraint") return change.constraint.name === name;
      return (
        member === undefined &&
        (change.kind === "renameTable" ? first?.kind === "dropTable" : change.kind === first?.kind)
      );
    });
  }

  ofColumn(tableId: number, columnId: number | undefined): PlacedChange | undefined {
    return this.last(tableId, (change) => "column" in change && change.column.id === columnId);
  }

  /** The statement that dropped a table of this name, where a database still has it. */
  private ofDropped(name: QualifiedName): PlacedChange | undefined {
    return this.typesAndDrops.findLast(({ change }) => change.kind === "dropTable" && sameName(change.table, name));
  }

  /** The statement that dropped or renamed a column of this name, where a database still has it. */
  private ofFormerColumn(tableId: number, name: string): PlacedChange | undefined {
    return this.last(tableId, (change) =>
      change.kind === "dropColumn"
        ? change.column.name === name
        : change.kind === "renameColumn" && change.before.name === name,
    );
  }

  private last(tableId: number, defines: (change: Change) => boolean): PlacedChange | undefined {
    return this.byTable.get(tableId)?.findLast(({ change }) => change.kind === "createTable" || defines(change));
  }
}
