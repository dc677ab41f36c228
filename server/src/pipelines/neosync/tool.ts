import * as z from "zod";
import { loadHclParser } from "../../formats/hcl";
import { NEW_COLUMN_STRATEGIES } from "../../formats/neosync/job";
import { isTerraform } from "../../formats/neosync/read";
import { choice } from "../../text/choice";
import type { Tool } from "../tool";
import { behaviours } from "./behaviours";
import { predict } from "./predict";

export const neosync: Tool = {
  id: "neosync",
  title: "Neosync",
  settings: {
    job: z.string().describe("The job file: the API's JSON, the web export of its mappings, or Terraform."),
    jobName: z.string().optional().describe("The job's name, where the file holds several."),
    onNewColumn: choice(NEW_COLUMN_STRATEGIES, { haltJob: "halt" })
      .optional()
      .describe(
        "What the job does about a column with no mapping, where the job file does not say. Default: continue.",
      ),
    onRemovedColumn: choice(["halt", "continue"], { haltJob: "halt", continueJob: "continue" })
      .optional()
      .describe(
        "What the job does about a mapping whose column is gone, where the job file does not say. Default: continue.",
      ),
  },
  pathSettings: ["job"],
  async prepare({ options }) {
    if (isTerraform(String(options.job))) await loadHclParser();
  },
  behaviours,
  predict,
};
