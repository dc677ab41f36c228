import { writeFileSync } from "node:fs";
import { configurationJsonSchema } from "../server/src/analysis/configuration/schema";
import { TOOLS } from "../server/src/pipelines/registry";

writeFileSync("schema-drift.schema.json", `${JSON.stringify(configurationJsonSchema(TOOLS), undefined, 2)}\n`);
