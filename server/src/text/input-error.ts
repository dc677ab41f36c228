import type { Place } from "./place";

/** Input that stops a job: the CLI prints it and exits 2; the editor shows it at its place and keeps going. */
export class InputError extends Error {
  constructor(
    message: string,
    readonly place?: Place,
  ) {
    super(message);
  }
}
