import { atlas } from "./atlas";
import { dbmate } from "./dbmate";
import { dbUp } from "./dbup";
import { diesel } from "./diesel";
import { drizzle } from "./drizzle";
import { drizzleV1 } from "./drizzle-v1";
import { flyway } from "./flyway";
import { golangMigrate } from "./golang-migrate";
import { goose } from "./goose";
import { graphileMigrate } from "./graphile-migrate";
import { hasura } from "./hasura";
import { liquibase } from "./liquibase";
import { morph } from "./morph";
import { nodePgMigrate } from "./node-pg-migrate";
import { plain } from "./plain";
import { pop } from "./pop";
import { postgresMigrations } from "./postgres-migrations";
import { prisma } from "./prisma";
import { refinery } from "./refinery";
import type { Folder, Runner } from "./runner";
import { sqitch } from "./sqitch";
import { sqlMigrate } from "./sql-migrate";
import { sqlx } from "./sqlx";
import { supabase } from "./supabase";
import { remembering } from "./support/folder";
import { tern } from "./tern";

/** The first that recognises a folder gets it, so a runner comes before those that share its layout and ask for less. */
export const RUNNERS: readonly Runner[] = [
  sqitch,
  drizzle,
  drizzleV1,
  prisma,
  hasura,
  diesel,
  liquibase,
  goose,
  dbmate,
  sqlMigrate,
  tern,
  graphileMigrate,
  supabase,
  refinery,
  dbUp,
  flyway,
  atlas,
  nodePgMigrate,
  postgresMigrations,
  pop,
  morph,
  sqlx,
  golangMigrate,
  plain,
];

export function detectRunner({ path, files }: Folder): Runner {
  const folder = { path, files: remembering(files) };
  return RUNNERS.find((runner) => runner.recognises(folder)) ?? plain;
}
