import { neosync } from "./neosync/tool";
import type { Tool } from "./tool";
import { airbyte } from "./tools/airbyte";
import { datastream } from "./tools/datastream";
import { debezium } from "./tools/debezium";
import { dlt } from "./tools/dlt";
import { dms } from "./tools/dms";
import { fivetran } from "./tools/fivetran";
import { ibmCdc } from "./tools/ibm-cdc";
import { peerdb } from "./tools/peerdb";
import { pgLogical } from "./tools/pg-logical";
import { stitch } from "./tools/stitch";
import { whaly } from "./tools/whaly";
import { zuora } from "./tools/zuora";

export const TOOLS: readonly Tool[] = [
  airbyte,
  datastream,
  debezium,
  dlt,
  dms,
  fivetran,
  ibmCdc,
  neosync,
  peerdb,
  pgLogical,
  stitch,
  whaly,
  zuora,
];
