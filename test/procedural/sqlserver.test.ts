// No SQL Server judges these: the expectations follow its documentation.
import assert from "node:assert/strict";
import { skipStatement } from "../../server/src/sql/procedural/sqlserver";
import { Cursor } from "../../server/src/sql/syntax/cursor";
import { outcomeOf, replayedValues } from "./support";

const TABLES = `
  CREATE TABLE Author (Id int IDENTITY CONSTRAINT PK_Author PRIMARY KEY)
  CREATE TABLE Book (Id int, Title nvarchar(50) NOT NULL DEFAULT '', AuthorId int CONSTRAINT FK_Book REFERENCES Author ON DELETE CASCADE)
  CREATE INDEX IX_Book ON Book (AuthorId) INCLUDE (Id)
  CREATE TYPE Ids AS TABLE (Id int)
  GO
  CREATE PROCEDURE Widen @table sysname, @column sysname = 'Extra', @done int = NULL OUTPUT AS
    DECLARE @sql nvarchar(max) = 'ALTER TABLE ' + QUOTENAME(@table) + ' ADD ' + QUOTENAME(@column) + ' int'
    EXEC (@sql)
    SET @done = 1
  GO`;

describe("T-SQL programs", () => {
  for (const [name, script, columns] of [
    [
      "IF and ELSE with no BEGIN",
      "IF OBJECT_ID('Shelf') IS NOT NULL ALTER TABLE Book ADD A int; ELSE IF 1 = 1 ALTER TABLE Book ADD B int ELSE DROP TABLE Book",
      "Id Title AuthorId B",
    ],
    [
      "WHILE, BREAK and CONTINUE",
      `DECLARE @n int = 0, @c varchar(9)
      WHILE @n < 9 BEGIN SET @n += 1 IF @n = 2 CONTINUE IF @n > 3 BREAK SET @c = CONVERT(varchar, @n) EXEC ('ALTER TABLE Book ADD C' + @c + ' int') END`,
      "Id Title AuthorId C1 C3",
    ],
    [
      "a default with no name of its own",
      `DECLARE @name sysname
      SELECT @name = d.name FROM sys.default_constraints d JOIN sys.columns c ON c.object_id = d.parent_object_id AND c.column_id = d.parent_column_id
      WHERE d.parent_object_id = OBJECT_ID(N'[dbo].[Book]') AND c.name = N'title'
      IF @name IS NOT NULL EXEC (N'ALTER TABLE Book DROP CONSTRAINT [' + @name + ']')
      ALTER TABLE Book DROP COLUMN Title`,
      "Id AuthorId",
    ],
    [
      "a string built from every row",
      `DECLARE @sql nvarchar(max) = ''
      SELECT @sql += 'ALTER TABLE Book ADD Of' + name + ' int;' FROM sys.tables ORDER BY name DESC
      EXEC sys.sp_executesql @sql`,
      "Id Title AuthorId OfBook OfAuthor",
    ],
    [
      "strings joined by FOR XML",
      `DECLARE @sql nvarchar(max) = (SELECT 'ALTER TABLE Book ADD Of' + name + ' int;' FROM sys.tables ORDER BY name FOR XML PATH(''))
      EXEC (@sql)`,
      "Id Title AuthorId OfAuthor OfBook",
    ],
    [
      "sp_executesql with an output",
      `DECLARE @n int
      EXEC sp_executesql N'SELECT @found = COUNT(*) FROM sys.columns WHERE object_id = OBJECT_ID(@t)', N'@t sysname, @found int OUTPUT', @t = 'Book', @found = @n OUTPUT
      IF @n = 3 ALTER TABLE Book ADD A int`,
      "Id Title AuthorId A",
    ],
    [
      "a cursor",
      `DECLARE @t sysname
      DECLARE names CURSOR LOCAL FAST_FORWARD FOR SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES
      OPEN names FETCH NEXT FROM names INTO @t
      WHILE @@FETCH_STATUS = 0 BEGIN EXEC Widen 'Book', @t FETCH NEXT FROM names INTO @t END
      CLOSE names DEALLOCATE names`,
      "Id Title AuthorId Author Book",
    ],
    [
      "named, default and output arguments",
      "DECLARE @ok int EXEC dbo.widen @table = Book, @done = @ok OUTPUT IF @ok = 1 ALTER TABLE Book ADD A int",
      "Id Title AuthorId Extra A",
    ],
    [
      "sp_rename with variables",
      "DECLARE @to sysname = 'Name' EXEC sp_rename 'Book.Title', @to, 'COLUMN'",
      "Id Name AuthorId",
    ],
    [
      "TRY and CATCH",
      "BEGIN TRY ALTER TABLE Book ADD A int DROP TABLE Shelf ALTER TABLE Book ADD B int END TRY BEGIN CATCH ALTER TABLE Book ADD C int END CATCH",
      "Id Title AuthorId A C",
    ],
    [
      "RETURN ends only its batch",
      "IF COL_LENGTH('Book', 'Title') > 0 RETURN\nALTER TABLE Book ADD A int\nGO\nALTER TABLE Book ADD B int",
      "Id Title AuthorId B",
    ],
    [
      "other system procedures",
      "EXEC sp_getapplock @Resource = 'x', @LockMode = 'Exclusive' ALTER TABLE Book ADD A int",
      "Id Title AuthorId A",
    ],
    [
      "a list in a table variable",
      `DECLARE @todo TABLE (Name sysname PRIMARY KEY, Done bit)
      INSERT INTO @todo (Name) SELECT name FROM sys.tables
      DECLARE @t sysname
      WHILE EXISTS (SELECT * FROM @todo) BEGIN SET @t = (SELECT TOP 1 Name FROM @todo ORDER BY Name) EXEC Widen 'Book', @t DELETE @todo WHERE Name = @t END`,
      "Id Title AuthorId Author Book",
    ],
    [
      "a message is no error",
      "RAISERROR('working', 10, 1) WITH NOWAIT PRINT 'done' ALTER TABLE Book ADD A int",
      "Id Title AuthorId A",
    ],
  ])
    it(name, async () => {
      const outcome = await outcomeOf("sqlserver", TABLES, script);
      assert.deepEqual([outcome.columns.Book, outcome.uncertain, outcome.refused], [columns, [], []]);
    });

  it("answers guards", async () => {
    const exists = (query) => `IIF(EXISTS (SELECT * FROM ${query}), 1, 0)`;
    const expected = {
      "OBJECT_NAME(OBJECT_ID('dbo.book', 'U'))": "Book",
      "OBJECT_ID('Book', 'V')": "<null>",
      "OBJECT_NAME(OBJECT_ID('FK_Book', 'F'))": "FK_Book",
      "OBJECTPROPERTY(OBJECT_ID('Widen'), 'IsProcedure')": "1",
      "OBJECT_ID('tempdb..#work')": "<null>",
      "OBJECT_ID('billing.Invoice')": "…",
      "COL_LENGTH('Book', 'Title')": "100",
      "COLUMNPROPERTY(OBJECT_ID('Author'), 'Id', 'IsIdentity')": "1",
      "TYPE_NAME(TYPE_ID('dbo.Ids'))": "Ids",
      [exists("sys.objects WHERE object_id = OBJECT_ID(N'Widen') AND type IN (N'P', N'PC')")]: "1",
      [exists("sysobjects WHERE name = 'Book' AND xtype = 'U'")]: "1",
      [exists("sys.indexes WITH (NOLOCK) WHERE name = 'ix_book' AND object_id = OBJECT_ID('Author')")]: "0",
      [exists("sys.foreign_keys WHERE referenced_object_id = OBJECT_ID('Author') AND delete_referential_action = 1")]:
        "1",
      [exists(
        "sys.columns c JOIN sys.types t ON t.user_type_id = c.user_type_id WHERE c.name = 'Title' AND t.name = 'nvarchar'",
      )]: "1",
      [exists(
        "sys.tables t JOIN sys.schemas s ON s.schema_id = t.schema_id WHERE s.name = 'dbo' AND t.name LIKE '[a-z]ook'",
      )]: "1",
      "SELECT COL_NAME(object_id, column_id) FROM sys.index_columns WHERE object_id = OBJECT_ID('Book') AND is_included_column = 1":
        "Id",
      "SELECT TOP 1 CHARACTER_MAXIMUM_LENGTH FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = 'Book' AND DATA_TYPE = 'nvarchar'":
        "50",
    };
    const values = await replayedValues("sqlserver", TABLES, Object.keys(expected));
    assert.deepEqual(
      Object.fromEntries(Object.keys(expected).map((expression, at) => [expression, values[at]])),
      expected,
    );
  });
});

describe("where a T-SQL statement ends", () => {
  for (const statements of [
    ["SET NOCOUNT ON", "UPDATE Book SET Id = CASE WHEN 1 = 1 THEN 1 ELSE 2 END", "SET XACT_ABORT ON", "DELETE Book"],
    [
      "INSERT Book (Id) SELECT 1 UNION ALL SELECT 2",
      "SELECT 3",
      "INSERT Book VALUES (1)",
      "EXEC Widen 'Book'",
      "INSERT Book EXEC Fill",
    ],
    ["WITH old AS (SELECT 1 AS Id) UPDATE old SET Id = 2", "SELECT 1 ORDER BY 1 OFFSET 1 ROWS FETCH NEXT 1 ROWS ONLY"],
    [
      "ALTER TABLE Book ALTER COLUMN Id int",
      "ALTER TABLE Book DROP COLUMN IF EXISTS Id",
      "DROP TABLE IF EXISTS Book",
      "IF EXISTS (SELECT 1) PRINT 1",
    ],
    [
      "ALTER TABLE Book ADD FOREIGN KEY (Id) REFERENCES Author ON DELETE SET NULL ON UPDATE NO ACTION",
      "ALTER TABLE Book SET (LOCK_ESCALATION = AUTO)",
    ],
    [
      "MERGE Book USING Author ON 1 = 1 WHEN MATCHED THEN UPDATE SET Id = 1 WHEN NOT MATCHED THEN INSERT (Id) VALUES (1)",
      "COMMIT",
    ],
    [
      "GRANT SELECT, UPDATE ON Book TO reader WITH GRANT OPTION",
      "BEGIN TRAN",
      "ALTER DATABASE shop SET SINGLE_USER WITH ROLLBACK IMMEDIATE",
    ],
    [
      "CREATE TABLE Shelf (Id int,",
      "ALTER TABLE Book ADD A int",
      "CREATE OR ALTER VIEW Titles AS SELECT 1 AS A; SELECT 2",
    ],
  ])
    it(statements[0], () => {
      const cursor = new Cursor("sqlserver", statements.join("\n"));
      const found = [];
      while (!cursor.atEnd()) {
        const { start } = cursor.peek();
        skipStatement(cursor);
        found.push(cursor.slice(cursor.spanFrom(start)));
      }
      assert.deepEqual(found, statements);
    });
});
