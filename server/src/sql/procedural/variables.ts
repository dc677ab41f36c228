import { Map as ImmutableMap } from "immutable";
import type { SessionSlot } from "../execution";
import type { Query } from "../syntax/ast";
import type { Value } from "./value";

export interface Variable {
  readonly value: Value;
  readonly type?: string;
  /** What a cursor of this name was declared for. */
  readonly cursor?: { readonly parameters: readonly string[]; readonly query: Query };
}

export type Variables = ImmutableMap<string, Variable>;

// Variables are part of the state, so that one value holds all that differs between two paths.

/** Those of the running routine, block or batch. */
export const LOCALS: SessionSlot<Variables> = { initial: ImmutableMap() };
/** MySQL's user variables and prepared statements. Their names start with `@`. */
export const USER_VARIABLES: SessionSlot<Variables> = { initial: ImmutableMap() };
/** The rows of temporary tables and table variables. Unlike the others, they are rolled back. */
export const WORK_TABLES: SessionSlot<Variables> = { initial: ImmutableMap() };
export const WORK_TABLE_PREFIX = "table ";
export const VARIABLE_SLOTS = [LOCALS, USER_VARIABLES, WORK_TABLES];
