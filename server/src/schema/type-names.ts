import { memoize } from "../text/memo";
import type { TypeShape } from "./type-shape";

/** What a type's name means when it is given no arguments. */
export type TypeMeaning = Omit<TypeShape, "name">;

/** A database's types: each meaning with its names, in lower case and separated by commas. */
export type TypeNames = readonly (readonly [names: string, meaning: TypeMeaning])[];

export const POSTGRES_TYPES: TypeNames = [
  ["boolean,bool", { kind: "boolean" }],
  ["smallint,int2", { kind: "integer", bits: 16 }],
  ["integer,int,int4", { kind: "integer", bits: 32 }],
  ["bigint,int8", { kind: "integer", bits: 64 }],
  ["oid", { kind: "integer", bits: 32, unsigned: true }],
  ["numeric,decimal", { kind: "decimal" }],
  ["money", { kind: "decimal", precision: 19, scale: 2 }],
  ["real,float4", { kind: "float", bits: 32 }],
  ["double precision,float8", { kind: "float", bits: 64 }],
  ["text,character varying,varchar,bpchar,citext", { kind: "text" }],
  ["name", { kind: "text", length: 63 }],
  ['character,char,"char"', { kind: "text", fixed: true, length: 1 }],
  ["bytea", { kind: "binary" }],
  ["bit", { kind: "bits", fixed: true, length: 1 }],
  ["bit varying,varbit", { kind: "bits" }],
  ["date", { kind: "date" }],
  ["time without time zone,time", { kind: "time", precision: 6 }],
  ["time with time zone,timetz", { kind: "time", precision: 6, timeZone: true }],
  ["timestamp without time zone,timestamp", { kind: "timestamp", precision: 6 }],
  ["timestamp with time zone,timestamptz", { kind: "timestamp", precision: 6, timeZone: true }],
  ["interval", { kind: "interval" }],
  ["uuid", { kind: "uuid" }],
  ["json,jsonb", { kind: "json" }],
  ["xml", { kind: "xml" }],
  ["geometry,geography,point,line,lseg,box,path,polygon,circle", { kind: "spatial" }],
];

export const MYSQL_TYPES: TypeNames = [
  ["tinyint(1),boolean,bool", { kind: "boolean", bits: 8 }],
  ["tinyint", { kind: "integer", bits: 8 }],
  ["smallint,year", { kind: "integer", bits: 16 }],
  ["mediumint", { kind: "integer", bits: 24 }],
  ["int,integer", { kind: "integer", bits: 32 }],
  ["bigint", { kind: "integer", bits: 64 }],
  ["decimal,numeric", { kind: "decimal", precision: 10, scale: 0 }],
  ["float", { kind: "float", bits: 32 }],
  ["double,real", { kind: "float", bits: 64 }],
  ["char", { kind: "text", fixed: true, length: 1 }],
  ["varchar,longtext", { kind: "text" }],
  ["tinytext", { kind: "text", length: 255 }],
  ["text", { kind: "text", length: 65_535 }],
  ["mediumtext", { kind: "text", length: 16_777_215 }],
  ["binary", { kind: "binary", fixed: true, length: 1 }],
  ["varbinary,longblob", { kind: "binary" }],
  ["tinyblob", { kind: "binary", length: 255 }],
  ["blob", { kind: "binary", length: 65_535 }],
  ["mediumblob", { kind: "binary", length: 16_777_215 }],
  ["bit", { kind: "bits", fixed: true, length: 1 }],
  ["date", { kind: "date" }],
  ["time", { kind: "time", precision: 0 }],
  ["datetime", { kind: "timestamp", precision: 0 }],
  ["timestamp", { kind: "timestamp", precision: 0, timeZone: true }],
  ["uuid", { kind: "uuid" }],
  ["json", { kind: "json" }],
  ["enum", { kind: "enum" }],
  ["set", { kind: "set" }],
  ["geometry,point,linestring,polygon,multipoint,multilinestring,multipolygon", { kind: "spatial" }],
  ["geometrycollection,geomcollection", { kind: "spatial" }],
];

export const SQLSERVER_TYPES: TypeNames = [
  ["bit", { kind: "boolean" }],
  ["tinyint", { kind: "integer", bits: 8, unsigned: true }],
  ["smallint", { kind: "integer", bits: 16 }],
  ["int", { kind: "integer", bits: 32 }],
  ["bigint", { kind: "integer", bits: 64 }],
  ["decimal,numeric", { kind: "decimal", precision: 18, scale: 0 }],
  ["money", { kind: "decimal", precision: 19, scale: 4 }],
  ["smallmoney", { kind: "decimal", precision: 10, scale: 4 }],
  ["real", { kind: "float", bits: 32 }],
  ["float", { kind: "float", bits: 64 }],
  ["char,nchar", { kind: "text", fixed: true, length: 1 }],
  ["varchar,nvarchar,text,ntext", { kind: "text" }],
  ["sysname", { kind: "text", length: 128 }],
  ["binary", { kind: "binary", fixed: true, length: 1 }],
  ["varbinary,image", { kind: "binary" }],
  ["rowversion,timestamp", { kind: "binary", fixed: true, length: 8 }],
  ["date", { kind: "date" }],
  ["time", { kind: "time", precision: 7 }],
  ["smalldatetime", { kind: "timestamp", precision: 0 }],
  ["datetime", { kind: "timestamp", precision: 3 }],
  ["datetime2", { kind: "timestamp", precision: 7 }],
  ["datetimeoffset", { kind: "timestamp", precision: 7, timeZone: true }],
  ["uniqueidentifier", { kind: "uuid" }],
  ["json", { kind: "json" }],
  ["xml", { kind: "xml" }],
  ["geometry,geography", { kind: "spatial" }],
];

interface Reader {
  readonly meanings: ReadonlyMap<string, TypeMeaning>;
  readonly shapes: Map<string, TypeShape>;
}

const MAX_REMEMBERED = 10_000;
const ARRAY = /^(?:array\s*[<(](.+)[>)]|(.+)\[\d*\])$/is;
const LABEL = /'((?:[^']|'')*)'/g;

const readerFor = memoize((names: TypeNames): Reader => {
  const entries = names.flatMap(([list, meaning]) => list.split(",").map((name) => [name, meaning] as const));
  return { meanings: new Map(entries), shapes: new Map() };
});

/** The meaning of a type's spelling, among one database's names. */
export function readType(names: TypeNames, type: string): TypeShape {
  const { meanings, shapes } = readerFor(names);
  let shape = shapes.get(type);
  if (shape === undefined) {
    const [, wrapped, suffixed] = ARRAY.exec(type.trim()) ?? [];
    const element = wrapped ?? suffixed?.replace(/\[.*$/s, (rest) => (rest.includes('"') ? rest : ""));
    shape =
      element === undefined
        ? readScalar(meanings, type.trim())
        : { kind: "array", name: "array", element: readType(names, element) };
    if (shapes.size >= MAX_REMEMBERED) shapes.clear();
    shapes.set(type, shape);
  }
  return shape;
}

function readScalar(meanings: ReadonlyMap<string, TypeMeaning>, type: string): TypeShape {
  const [open, close] = [type.indexOf("("), type.lastIndexOf(")")];
  const parameters = open < 0 ? "" : type.slice(open + 1, close);
  const words = (open < 0 ? type : `${type.slice(0, open)} ${type.slice(close + 1)}`).trim().toLowerCase().split(/\s+/);
  const name = words.filter((word) => word !== "unsigned" && word !== "zerofill").join(" ");
  const meaning =
    meanings.get(type.toLowerCase()) ??
    meanings.get(name) ??
    meanings.get(name.startsWith("interval ") ? "interval" : extensionType(name));
  if (meaning === undefined) return { kind: "other", name };
  const shape = { ...meaning, name, ...limitsOf(meaning, parameters) };
  return words.includes("unsigned") ? { ...shape, unsigned: true } : shape;
}

/** An extension's type is spelled with its schema, when that is not on the search path. */
function extensionType(name: string): string {
  return /\.(citext|geometry|geography)$/.exec(name)?.[1] ?? name;
}

function limitsOf({ kind }: TypeMeaning, parameters: string): Partial<TypeMeaning> {
  if (kind === "enum" || kind === "set")
    return { labels: [...parameters.matchAll(LABEL)].map(([, label = ""]) => label.replaceAll("''", "'")) };
  const [first = NaN, second = 0] = parameters.split(",").map((parameter) => Number.parseInt(parameter, 10));
  if (Number.isNaN(first)) return {};
  if (kind === "text" || kind === "binary" || kind === "bits") return { length: first };
  if (kind === "decimal") return { precision: first, scale: second };
  return kind === "time" || kind === "timestamp" ? { precision: first } : {};
}
