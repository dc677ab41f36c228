import { judgedCases } from "./judged";

const PARCELS = `CREATE TYPE stage AS ENUM ('packed', 'sent');
  CREATE TABLE parcels (id int PRIMARY KEY, stage stage, note text, tags text[], extra jsonb)`;

judgedCases("PostgreSQL backfills and upkeep", {
  "values that a column cannot take": `${PARCELS};
    /* 22P02 */ UPDATE parcels SET stage = 'lost';
    /* 42804 */ UPDATE parcels SET id = note;
    /* 42804 */ UPDATE parcels SET stage = CASE WHEN id > 1 THEN 'sent' ELSE 'packed' END;
    UPDATE parcels SET stage = CASE WHEN id > 1 THEN 'sent' ELSE stage END, note = id, tags[1] = 'a', extra = NULL;
    /* 22P02 */ ALTER TABLE parcels ALTER tags SET DEFAULT '[]';
    /* 22P02 */ ALTER TABLE parcels ALTER extra SET DEFAULT '';
    ALTER TABLE parcels ALTER tags SET DEFAULT '[0:0]={a}', ALTER extra SET DEFAULT ' null'`,
  "statements that only name a table": `${PARCELS};
    CREATE SEQUENCE numbers;
    GRANT SELECT ON parcels, numbers, pg_class TO public;
    /* 42P01 */ GRANT SELECT ON parcel TO public;
    ANALYZE parcels;
    /* 42P01 */ ANALYZE parcel`,
});
