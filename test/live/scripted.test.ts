import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { program } from "../support/programs";
import { migrationId } from "../support/replay";
import { query, withDatabase } from "../support/servers";
import { configuration, liveFindings, migrationFiles, summary } from "./support";

const against = (dialect, migrations, files, path = "schema") =>
  liveFindings(
    { ...migrationFiles(migrations), ...files, ...configuration({ dialect, connections: { scripted: path } }) },
    { after: migrationId(0) },
  );

describe("drift against a scripted schema", () => {
  const MIGRATION = `
    CREATE TABLE Bin (Id int IDENTITY PRIMARY KEY, Label nvarchar(20) NOT NULL DEFAULT 'none', Made datetime2 DEFAULT getdate(), Size int CHECK (Size IN (1, 2)));
    CREATE TABLE Rack (Id int PRIMARY KEY, BinId int REFERENCES Bin (Id));
    CREATE INDEX IX_Rack ON Rack (BinId);
    GO
    CREATE VIEW Bins AS SELECT Id FROM Bin`;
  // The first file's key names the table of the second.
  const PROJECT = {
    "schema/Tables/A.sql": `CREATE TABLE [dbo].[Rack] ([Id] INT NOT NULL, [BinId] INT NULL, CONSTRAINT [PK_Rack] PRIMARY KEY CLUSTERED ([Id] ASC),
      CONSTRAINT [FK_Rack] FOREIGN KEY ([BinId]) REFERENCES [dbo].[bin] ([Id]));\nGO\nCREATE NONCLUSTERED INDEX [IX_Rack] ON [dbo].[Rack] ([BinId] ASC);`,
    "schema/Tables/B.sql": `CREATE TABLE [dbo].[bin] ([Id] INT IDENTITY (1, 1) NOT NULL, [label] NVARCHAR (20) CONSTRAINT [DF] DEFAULT (N'none') NOT NULL,
      [Made] DATETIME2 (7) DEFAULT (GETDATE()) NULL, [Size] INT NULL, CONSTRAINT [PK_Bin] PRIMARY KEY ([Id]), CHECK ([Size]=(2) OR [Size]=(1)));`,
  };
  const edited = (from, to) => ({
    ...PROJECT,
    "schema/Tables/B.sql": PROJECT["schema/Tables/B.sql"].replace(from, to),
  });

  // prettier-ignore
  for (const [title, files, pending, expected] of [
    ["an SSDT folder that agrees", PROJECT, "", []],
    ["another length", edited("(20)", "(30)"), "", ["warning schema-drift Bin.Label"]],
    ["a folder that already has the pending change", edited("[Size] INT", "[Shelf] INT, [Size] INT"), "ALTER TABLE Bin ADD Shelf int", ["info schema-drift Bin.Shelf"]],
    ["a definition that cannot be read", edited("[Size] INT NULL,", ",,"), "", ["warning not-compared"]],
  ])
    it(title, async () => assert.deepEqual((await against("sqlserver", [MIGRATION, pending], files)).map(summary), expected));

  const SHARED = `CREATE TABLE bin (id serial PRIMARY KEY, label varchar(9) DEFAULT 'none', rack_id int, made timestamp NULL DEFAULT now(), CHECK (label IN ('none', 'x')));
    CREATE TABLE rack (id int PRIMARY KEY, size decimal(5,2) DEFAULT 1, UNIQUE (size));
    ALTER TABLE bin ADD FOREIGN KEY (rack_id) REFERENCES rack (id) ON DELETE CASCADE;
    CREATE VIEW labels AS SELECT label FROM bin;`;
  const DUMPERS = {
    postgres: (url) => [join(dirname(program("postgres")), "pg_dump"), "--schema-only", url],
    mysql: (url) => {
      const { hostname, port, username, pathname } = new URL(url);
      return [
        join(dirname(program("mysqld")), "mysqldump"),
        "--no-defaults",
        "--no-data",
        "-h",
        hostname,
        "-P",
        port,
        "-u",
        username,
        pathname.slice(1),
      ];
    },
  };
  for (const [dialect, command] of Object.entries(DUMPERS))
    it(`a real dump of ${dialect}`, () =>
      withDatabase(dialect, async (url) => {
        await query(url, `${SHARED} ALTER TABLE rack ADD shelf int`);
        const [dumper, ...options] = command(url);
        const findings = await against(
          dialect,
          [SHARED],
          { "dump.sql": execFileSync(dumper, options, { encoding: "utf8" }) },
          "dump.sql",
        );
        assert.deepEqual(
          findings.map(summary),
          ["warning schema-drift rack.shelf"],
          findings.map(({ message }) => message).join("\n"),
        );
      }));
});
