/** What a change can do to a pipeline, by finding code. */
export const CONSEQUENCE_CODES = {
  "column-split": "A column's old and new values end up in two destination columns",
  "column-frozen": "A destination column stays, and stops updating",
  "column-not-backfilled": "Rows that were already copied do not get a new column's values",
  "values-lost": "Values are rounded, emptied or skipped on their way to the destination",
  "copy-dropped": "The tool drops a destination table or column, with its data",
  "key-mismatch": "The destination keeps a key that the source no longer has",
  "missing-replica-identity": "A published table has no replica identity, so the source refuses to update or delete",
  "not-copied": "A new table or column does not reach the destination",
  "change-applied": "The destination follows the change",
  "outcome-unknown": "The vendor does not say what the tool does with the change",
  "update-missed": "An update or delete does not reach the destination",
  "table-frozen": "A destination table stays, and stops updating",
  "table-split": "A table's old and new rows end up in two destination tables",
  "name-conflict": "A name is one that the tool cannot use",
  "pipeline-halts": "The tool stops by design",
  "pipeline-fails": "The tool breaks, for one table or all",
  "fails-on-value": "The tool breaks once a value arrives that does not fit",
  "data-leak": "A column that was masked or excluded is copied in clear",
  "unmapped-column": "A job has no mapping for a column",
  "stale-mapping": "A job names a table or column that is gone",
  "transformer-mismatch": "A transformer does not fit its column",
  "unsupported-setting": "A setting asks for something that the tool lacks",
  "unmatched-setting": "A setting names nothing in the schema",
} as const;

export type ConsequenceCode = keyof typeof CONSEQUENCE_CODES;
