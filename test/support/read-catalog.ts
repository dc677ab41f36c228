import { parseAddress } from "../../server/src/live/address";
import { readerFor } from "../../server/src/live/reader";
import { DEFAULT_LIMITS, withSession } from "../../server/src/live/session";

/** Tables, views and types. Routines, triggers, sequences and publications are not read. */
export async function readCatalog(url) {
  const address = parseAddress(url);
  const reader = await readerFor(address);
  return (await withSession(address, DEFAULT_LIMITS, (session) => reader.observe(session, address, []))).catalog;
}
