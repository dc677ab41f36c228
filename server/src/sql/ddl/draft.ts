import { displayName } from "../../schema/catalog";
import type { Table } from "../../schema/table";
import type { Span } from "../../text/place";
import type { Execution } from "../execution";

/** A table that a statement shapes clause by clause. A new one enters the catalog only when it is complete. */
export class Draft {
  private readonly isNew: boolean;

  constructor(
    readonly execution: Execution,
    public table: Table,
  ) {
    this.isNew = !execution.catalog.tables.has(table.id);
  }

  /** The table's name, for messages. */
  get title(): string {
    const { table, execution } = this;
    return table.temporary ? table.name : displayName(execution.catalog.dialect, table);
  }

  /** The changes and refusals of `edit` sit on `span`. */
  step(span: Span, edit: (table: Table) => Table): void {
    this.act(span, (before) => {
      const after = edit(before);
      if (this.isNew) this.table = after;
      else if (after !== before) this.execution.putTable(after);
    });
  }

  /** For a clause that only checks, or that puts its changes in the catalog itself. */
  act(span: Span, run: (table: Table) => void): void {
    this.execution.clause(span, () => run(this.table));
    this.table = this.execution.catalog.tables.get(this.table.id) ?? this.table;
  }
}

/** Keeps what `run` does to the catalog, and leaves it out of the record of changes. */
export function silently(execution: Execution, run: () => void): void {
  const { log } = execution.state;
  run();
  execution.state = { ...execution.state, log };
}
