// What the server's everyday functions return.
import { NUMBERS_BY_WIDTH, STRINGS } from "./casts";

type Arguments = readonly (string | undefined)[];
type Rule = string | ((types: Arguments) => string | undefined);

const [DOUBLE, NAIVE, ZONED] = ["double precision", "timestamp without time zone", "timestamp with time zone"];
const isText = (type = ""): boolean => type === "literal" || STRINGS.includes(type);
const isNumber = (type = ""): boolean => NUMBERS_BY_WIDTH.includes(type);
const same: Rule = ([type]) => (type === "literal" ? undefined : type);
const by =
  (results: Readonly<Record<string, string>>, position = 0): Rule =>
  (types) =>
    new Map(Object.entries(results)).get(types[position] ?? "");

const RULES: readonly (readonly [Rule, string])[] = [
  ["bigint", "count row_number rank dense_rank nextval currval setval txid_current"],
  [
    "integer",
    "char_length character_length octet_length strpos position array_length cardinality array_position ascii ntile jsonb_array_length json_array_length num_nonnulls num_nulls",
  ],
  [
    "text",
    "concat concat_ws format md5 to_char replace regexp_replace split_part initcap left right lpad rpad repeat translate encode chr quote_ident quote_literal array_to_string current_setting jsonb_typeof json_typeof to_hex jsonb_array_elements_text json_array_elements_text jsonb_object_keys json_object_keys jsonb_extract_path_text json_extract_path_text regexp_split_to_table convert_from",
  ],
  ["text[]", "string_to_array regexp_split_to_array regexp_match regexp_matches"],
  ["boolean", "bool_and bool_or every starts_with"],
  ["uuid", "gen_random_uuid uuid_generate_v1 uuid_generate_v1mc uuid_generate_v4 uuid_generate_v5 uuidv4 uuidv7"],
  ["bytea", "decode digest sha256 sha512 gen_random_bytes convert_to"],
  ["date", "to_date make_date date"],
  ["interval", "age make_interval"],
  ["numeric", "extract to_number"],
  [DOUBLE, "date_part percent_rank cume_dist pi"],
  [ZONED, "now clock_timestamp statement_timestamp transaction_timestamp to_timestamp"],
  ["tsvector", "to_tsvector setweight"],
  ["json", "to_json row_to_json json_agg json_build_object json_build_array json_object_agg json_array_elements"],
  [
    "jsonb",
    "to_jsonb jsonb_agg jsonb_build_object jsonb_build_array jsonb_object_agg jsonb_array_elements jsonb_set jsonb_strip_nulls jsonb_extract_path",
  ],
  [(types) => (types.length === 0 ? DOUBLE : undefined), "random"],
  [([type]) => (isText(type) ? "integer" : undefined), "length"],
  [
    ([type]) => (isText(type) ? "text" : undefined),
    "lower upper btrim ltrim rtrim substr substring reverse string_agg",
  ],
  [same, "abs first_value last_value lag lead array_remove array_append array_cat"],
  [([type]) => (type === "character varying" || type === "literal" ? "text" : type), "min max"],
  [([type]) => (type === undefined || type === "literal" ? undefined : type.replace(/(?:\[\])?$/, "[]")), "array_agg"],
  [([type, more]) => (more === undefined && type?.endsWith("[]") ? type.slice(0, -2) : undefined), "unnest"],
  [
    by({
      smallint: "bigint",
      integer: "bigint",
      bigint: "numeric",
      numeric: "numeric",
      real: "real",
      [DOUBLE]: DOUBLE,
      interval: "interval",
    }),
    "sum",
  ],
  [
    by({
      smallint: "numeric",
      integer: "numeric",
      bigint: "numeric",
      numeric: "numeric",
      real: DOUBLE,
      [DOUBLE]: DOUBLE,
      interval: "interval",
    }),
    "avg",
  ],
  [
    (types) => (types.length > 1 || types[0] === "numeric" ? "numeric" : isNumber(types[0]) ? DOUBLE : undefined),
    "round floor ceil ceiling trunc",
  ],
  [by({ date: ZONED, [ZONED]: ZONED, [NAIVE]: NAIVE, interval: "interval" }, 1), "date_trunc"],
  [by({ [ZONED]: NAIVE, [NAIVE]: ZONED }, 1), "timezone"],
  [
    ([from, to]) =>
      from === to && from !== "literal" && from !== "smallint" ? from?.replace("date", ZONED) : undefined,
    "generate_series",
  ],
];

let rulesByName: ReadonlyMap<string, Rule> | undefined;

function ruleFor(name: string): Rule | undefined {
  rulesByName ??= new Map(RULES.flatMap(([rule, names]) => names.split(" ").map((each) => [each, rule])));
  return rulesByName.get(name);
}

export function isBuiltInFunction(name: string): boolean {
  return ruleFor(name) !== undefined;
}

export function builtInResult(name: string, types: Arguments): string | undefined {
  const rule = ruleFor(name);
  return typeof rule === "function" ? rule(types) : rule;
}

/** These give another value each time, so no index or generated column may call them. */
export function isVolatileFunction(name: string): boolean {
  return /^(?:now|random|nextval|gen_random_uuid|uuid_generate_v[14]|(?:clock|statement|transaction)_timestamp)$/.test(
    name,
  );
}
