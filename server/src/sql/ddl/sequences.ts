import { keyOf } from "../../schema/catalog";
import { qualify, type DottedName } from "./lookup";
import type { Execution } from "../execution";

function keyOfSequence(execution: Execution, name: DottedName): string {
  return keyOf(execution.catalog.dialect, qualify(execution, name));
}

export function isSequence(execution: Execution, name: DottedName): boolean {
  return execution.catalog.sequences.has(keyOfSequence(execution, name));
}

export function createSequence(execution: Execution, name: DottedName): void {
  const { sequences } = execution.catalog;
  execution.update({ sequences: sequences.set(keyOfSequence(execution, name), qualify(execution, name)) });
}

export function dropSequence(execution: Execution, name: DottedName): void {
  execution.update({ sequences: execution.catalog.sequences.remove(keyOfSequence(execution, name)) });
}
