// What the common extensions bring with them. Any other extension may bring anything.
import type { Catalog } from "../../schema/catalog";

const TYPES: Readonly<Record<string, string>> = {
  citext: "citext",
  cube: "cube",
  earthdistance: "earth",
  hll: "hll",
  hstore: "hstore",
  intarray: "query_int",
  isn: "ean13 isbn isbn13 ismn ismn13 issn issn13 upc",
  lo: "lo",
  ltree: "ltree lquery ltxtquery",
  postgis: "geometry geography box2d box3d spheroid geometry_dump",
  postgis_raster: "raster",
  seg: "seg",
  semver: "semver",
  ulid: "ulid",
  vector: "vector halfvec sparsevec",
};
const WITHOUT_TYPES =
  /^(?:btree_gi(?:n|st)|fuzzystrmatch|moddatetime|pg_stat_statements|pg_trgm|pgcrypto|plpgsql|unaccent|uuid-ossp)$/;
const TABLES = /^(?:spatial_ref_sys|(?:geometry|geography|raster)_columns|part_config(?:_sub)?)$/;

export function typesOfExtension(extension: string): string[] {
  return Object.hasOwn(TYPES, extension) ? (TYPES[extension]?.split(" ") ?? []) : [];
}

export function extensionOfType(name: string): string | undefined {
  return Object.keys(TYPES).find((extension) => typesOfExtension(extension).includes(name));
}

export function isExtensionTable(name: string): boolean {
  return TABLES.test(name);
}

export function hasUnfamiliarExtension({ extensions }: Catalog): boolean {
  return extensions.some((_, name) => !Object.hasOwn(TYPES, name) && !WITHOUT_TYPES.test(name));
}
