import { exportQuery as queryFor } from "../../formats/export-query";
import { InputError } from "../../text/input-error";
import { findWarehouse, WAREHOUSES } from "../../warehouses/registry";
import { print } from "../terminal";

export function exportQuery(id: string, options: { readonly schema?: string }): void {
  const warehouse = findWarehouse(id.toLowerCase());
  if (!warehouse)
    throw new InputError(
      `There is no warehouse ${id}. The warehouses are: ${WAREHOUSES.map((known) => known.id).join(", ")}.`,
    );
  print([`${queryFor(warehouse, options.schema)};`]);
}
