// Brings the generated tables of the manual up to date.
import { readFileSync, writeFileSync } from "node:fs";
import { TOOLS } from "../server/src/pipelines/registry";
import { pageOf, withGeneratedParts } from "./pipeline-pages";

for (const tool of TOOLS) writeFileSync(pageOf(tool), withGeneratedParts(tool, readFileSync(pageOf(tool), "utf8")));
