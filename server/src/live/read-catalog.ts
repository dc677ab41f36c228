import type { Catalog } from "../schema/catalog";
import { parseAddress } from "./address";
import { readerFor } from "./reader";
import { DEFAULT_LIMITS, withSession } from "./session";

/** Tables, views and types. Routines, triggers, sequences and publications are not read. */
export async function readCatalog(url: string): Promise<Catalog> {
  const address = parseAddress(url);
  const reader = await readerFor(address);
  return (await withSession(address, DEFAULT_LIMITS, (session) => reader.observe(session, address, []))).catalog;
}
