// What tools do when a column's type changes, and what they keep of a type.
import type { Column } from "../../schema/table";
import type { TypeShape } from "../../schema/type-shape";
import type { Remedy } from "../consequence";
import { bind, type CopiedColumn } from "../model/copy";
import type { Rule, SyncEvent } from "../model/events";
import { fitOf, sameType } from "../model/fit";
import type { Sync } from "../model/sync";
import { split } from "./columns";
import { ahead, evolve, expandAndContract, resync } from "./remedies";

export type TypeEvent = "resizeColumn" | "retypeColumn";

/** For a tool that gives text and binary no length. */
export function withoutLength(shape: TypeShape): TypeShape {
  return shape.length === undefined ? shape : { ...shape, length: undefined, fixed: undefined };
}

/** For a tool that has one type for each kind of value. */
export function withoutSize(shape: TypeShape): TypeShape {
  const { kind, name, timeZone, element } = shape;
  const bits = kind === "integer" || kind === "float" ? 64 : undefined;
  return { kind, name, timeZone, bits, element: element && withoutSize(element) };
}

export function retypeRemedies(sync: Sync, { kind, target, stored }: SyncEvent<TypeEvent>): Remedy[] {
  const steps = ahead(sync, "widenColumn", { ...target, type: stored.name });
  const alter = evolve(`Change ${sync.nameOf(target)} to ${stored.name}`, ...steps);
  // Of the warehouses, only these convert a column to another kind of type.
  const converts = ["postgres", "mysql", "duckdb", "clickhouse"].includes(sync.scope.setup.warehouse.id);
  if (kind === "resizeColumn") return [alter, resync(sync)];
  return [...(converts ? [alter] : []), resync(sync), expandAndContract(sync)];
}

function fitsInTheEnd(sync: Sync, column: Column, { stored }: CopiedColumn): boolean {
  const final = sync.storedIn(sync.stage.end, column);
  return final !== undefined && fitOf(final, stored) === "fits";
}

/** The destination keeps its type. `loss` says what becomes of a value that does not fit, unless the tool fails on it. */
export function typeKept(loss?: string): Rule<TypeEvent> {
  return {
    says: `Not applied: extra decimals are rounded, and ${loss ?? "the tool fails on a value that does not fit"}`,
    play(sync, event) {
      const { target, column, fit } = event;
      const keeps = `${sync.tool} keeps ${sync.nameOf(target)} as ${target.type}`;
      if (fit === "fits") return sync.inform("change-applied", `${keeps}, which holds every ${column.type}.`);
      const details = {
        holds: () => target.live && !fitsInTheEnd(sync, column, target),
        remedies: retypeRemedies(sync, event),
      };
      if (fit === "rounds")
        sync.warn("values-lost", `${keeps}, so ${column.type} values are silently rounded.`, details);
      else if (loss !== undefined) sync.warn("values-lost", `${keeps}, so ${loss}.`, details);
      else sync.warn("fails-on-value", `${keeps}, and fails on the first ${column.type} that does not fit.`, details);
    },
  };
}

/** The column that takes the values of the new type: one made for it earlier, else a new one called `name`. */
export function columnForType(
  sync: Sync,
  { column, target, stored }: SyncEvent<TypeEvent>,
  name: string,
): CopiedColumn {
  const earlier = sync.copy.columns.find((other) => other.home === target.home && sameType(other.stored, stored));
  if (!earlier) return { ...sync.scope.newColumn(column, name, sync.catalog), home: target.home };
  bind(earlier, column);
  earlier.seen = column;
  return earlier;
}

/** A new column for each type, named after the first one. */
export function splitByType(
  says: string,
  nameFor: (base: string, event: SyncEvent<TypeEvent>) => string,
): Rule<TypeEvent> {
  return {
    says,
    play(sync, event) {
      const name = nameFor(sync.scope.columnName(event.column, sync.table), event);
      split(sync, event.target, columnForType(sync, event, name));
    },
  };
}
