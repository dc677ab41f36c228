import type { Statement } from "../dialect";

/** A valid statement that changes nothing that we follow. */
export const NO_EFFECT: Statement = () => undefined;
