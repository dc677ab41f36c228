/** How a real database can differ from what the files say, by finding code. */
export const DRIFT_CODES = {
  "schema-drift": "A database differs from what its migrations build",
  "fails-on-database": "A migration that has not run on a database will fail there",
  "migration-failed": "A database's bookkeeping shows a migration that failed",
  "migration-skipped": "A database has run later migrations, and not this one",
  "migration-unknown": "A database has run a migration that the folder lacks",
  "checksum-mismatch": "A migration was edited after a database ran it",
  "branch-behind": "A database has run migrations that are newer than this branch",
  "not-compared": "Part of a database could not be read, so it may have drifted unseen",
  "destination-missing": "The destination lacks a table or column that the pipeline copies",
  "destination-left-over": "The destination has a column that nothing fills",
  "destination-split": "The destination holds one source column in several columns",
} as const;

export type DriftCode = keyof typeof DRIFT_CODES;
