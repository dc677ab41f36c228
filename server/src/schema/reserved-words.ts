import type { DialectName } from "./dialect-name";

/** Every keyword that `pg_get_keywords` does not call unreserved. */
const POSTGRES = `
  all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both case cast
  char character check coalesce collate collation column concurrently constraint create cross current_catalog
  current_date current_role current_schema current_time current_timestamp current_user dec decimal default deferrable
  desc distinct do else end except exists extract false fetch float for foreign freeze from full grant greatest group
  grouping having ilike in initially inner inout int integer intersect interval into is isnull join json json_array
  json_arrayagg json_exists json_object json_objectagg json_query json_scalar json_serialize json_table json_value
  lateral leading least left like limit localtime localtimestamp merge_action national natural nchar none normalize
  not notnull null nullif numeric offset on only or order out outer overlaps overlay placing position precision
  primary real references returning right row select session_user setof similar smallint some substring symmetric
  system_user table tablesample then time timestamp to trailing treat trim true union unique user using values varchar
  variadic verbose when where window with xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces
  xmlparse xmlpi xmlroot xmlserialize xmltable`;

const MYSQL_AND_MARIADB = `
  accessible add all alter analyze and as asc asensitive before between bigint binary blob both by call cascade case
  change char character check collate column condition constraint continue convert create cross current_date
  current_time current_timestamp current_user cursor databases day_hour day_microsecond day_minute day_second dec
  decimal declare default delayed delete desc describe deterministic distinct distinctrow div double drop dual each
  else elseif enclosed escaped except exists exit explain false fetch float float4 float8 for force foreign from
  fulltext grant group having high_priority hour_microsecond hour_minute hour_second if ignore in index infile inner
  inout insensitive insert int int1 int2 int3 int4 int8 integer intersect interval into is iterate join key keys kill
  leading leave left like limit linear lines load localtime localtimestamp lock long longblob longtext loop
  low_priority match maxvalue mediumblob mediumint mediumtext middleint minute_microsecond minute_second mod modifies
  natural no_write_to_binlog not null numeric on optimize optionally or order out outer outfile over partition
  precision primary procedure purge range read read_write reads real recursive references regexp release rename repeat
  replace require resignal restrict return revoke right rlike row_number rows schemas second_microsecond select
  sensitive separator set show signal smallint spatial specific sql sql_big_result sql_calc_found_rows
  sql_small_result sqlexception sqlstate sqlwarning ssl starting straight_join table terminated then tinyblob tinyint
  tinytext to trailing trigger true undo union unique unlock unsigned update usage use using utc_date utc_time
  utc_timestamp values varbinary varchar varcharacter varying when where while with write xor year_month zerofill`;
const MYSQL_ALONE = `
  cume_dist database dense_rank empty first_value function generated get grouping groups io_after_gtids
  io_before_gtids json_table lag last_value lateral lead nth_value ntile of optimizer_costs option percent_rank rank
  row schema stored system virtual window`;
const MARIADB_ALONE = "offset returning";
/** Reserved in some release or some place only. */
const MYSQL_AT_TIMES = `
  cube current_role delete_domain_id do_domain_ids external ignore_domain_ids library manual master_demote_to_replica
  master_demote_to_slave master_ssl_verify_server_cert page_checksum parallel parse_vcol_expr period portion qualify
  ref_system_id sounds sql_buffer_result sql_cache sql_no_cache stats_auto_recalc stats_persistent stats_sample_pages
  tablesample`;

const SQLSERVER = `
  add all alter and any as asc authorization backup begin between break browse bulk by cascade case check checkpoint
  close clustered coalesce collate column commit compute constraint contains continue convert create cross current
  current_date current_time current_timestamp current_user cursor database dbcc deallocate declare default delete deny
  desc distinct distributed double drop else end escape except exec execute exists exit external fetch file fillfactor
  for foreign from full function goto grant group having holdlock identity if in index inner insert intersect into is
  join key kill left like lineno merge national nocheck nonclustered not null nullif of off on open option or order
  outer over percent pivot plan primary print proc procedure public raiserror read references replication restore
  restrict return revert revoke right rollback rowcount rule save schema select session_user set shutdown some
  statistics system_user table then to top tran transaction trigger truncate union unique unpivot update use user
  values varying view waitfor when where while with`;
const SQLSERVER_AT_TIMES = `
  containstable disk dump errlvl freetext freetexttable go identity_insert identitycol load offsets opendatasource
  openquery openrowset openxml period precision readtext reconfigure rowguidcol securityaudit semantickeyphrasetable
  semanticsimilaritydetailstable semanticsimilaritytable setuser tablesample textsize try_convert tsequal updatetext
  within writetext`;

function wordTest(
  lists: Readonly<Record<DialectName, readonly string[]>>,
): (dialect: DialectName, word: string) => boolean {
  const sets: Partial<Record<DialectName, ReadonlySet<string>>> = {};
  return (dialect, word) => (sets[dialect] ??= new Set(lists[dialect].join(" ").match(/\w+/g))).has(word.toLowerCase());
}

const ANY_MYSQL = [MYSQL_AND_MARIADB, MYSQL_ALONE, MARIADB_ALONE, MYSQL_AT_TIMES];

/** Whether the word, written bare, might be read as something other than a name. */
export const isReserved = wordTest({
  postgres: [POSTGRES],
  mysql: ANY_MYSQL,
  mariadb: ANY_MYSQL,
  sqlserver: [SQLSERVER, SQLSERVER_AT_TIMES],
});

/** Whether the word, written bare, is certain to be refused as a name. PostgreSQL's own parser says that for itself. */
export const isAlwaysReserved = wordTest({
  postgres: [],
  mysql: [MYSQL_AND_MARIADB, MYSQL_ALONE],
  mariadb: [MYSQL_AND_MARIADB, MARIADB_ALONE],
  sqlserver: [SQLSERVER],
});
