import { Command, CommanderError, Option } from "commander";
import { version } from "../../../package.json";
import { tuneEngine } from "./engine";
import { printable } from "./terminal";

const COULD_NOT_RUN = 2;

const program = new Command("schema-drift")
  .description("Says what a SQL migration will do to the pipelines that copy your database.")
  .version(version)
  .showHelpAfterError("Run schema-drift --help for the commands and their options.")
  .exitOverride();

function format(...choices: string[]): Option {
  return new Option("--format <format>", "what to print").choices(choices).default("text");
}

function inWorkspace(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument("[dir]", "the workspace", ".")
    .option("--source <name>", "only this source");
}

function judgingPending(name: string, description: string): Command {
  return inWorkspace(name, description)
    .addOption(new Option("--after <migration>", "the last applied migration").conflicts("base"))
    .option("--base <ref>", "the git revision whose files are applied")
    .option("--pipeline <name>", "only this pipeline")
    .addOption(new Option("--connection <name>", "compare with this connection only").conflicts("offline"))
    .option(
      "--trust-host <host>",
      "send your stored passwords to this host, which only the configuration names",
      (host: string, hosts: string[] | undefined) => [...(hosts ?? []), host],
    )
    .option("--offline", "open no connection");
}

/** A command's code is read only when it runs. */
function lazily<Arguments extends unknown[]>(
  load: () => Promise<(...args: Arguments) => Promise<void> | void>,
): (...args: Arguments) => Promise<void> {
  return async (...args) => {
    const run = await load();
    tuneEngine(program.args[0] === "lsp" ? "long" : "short");
    await run(...args);
  };
}

judgingPending("check", "print the findings")
  .addOption(format("text", "json", "sarif", "github", "markdown"))
  .addOption(
    new Option("--fail-on <severity>", "exit 1 from this severity on").choices(["warning", "error"]).default("warning"),
  )
  .action(lazily(async () => (await import("./commands/check")).check));
judgingPending("predict", "print a pipeline's destination after the pending migrations and the next sync")
  .addOption(format("text", "json"))
  .action(lazily(async () => (await import("./commands/predict")).predict));
judgingPending("fix", "apply each finding's preferred fix")
  .option("--dry-run", "print the diff and write nothing")
  .action(lazily(async () => (await import("./commands/fix")).fix));
inWorkspace("schema", "print the replayed schema")
  .option("--at <migration>", "the schema after this migration (default: the last)")
  .addOption(format("text", "json"))
  .action(lazily(async () => (await import("./commands/schema")).schema));
program
  .command("history")
  .description("print the schema's history, or that of a table or a column")
  .argument("[name]", "TABLE or TABLE.COLUMN")
  .argument("[dir]", "the workspace")
  .option("--source <name>", "only this source")
  .addOption(format("text", "json"))
  .action(lazily(async () => (await import("./commands/history")).history));
program
  .command("init")
  .description("write schema-drift.yaml, or add a pipeline to it")
  .argument("[dir]", "the workspace", ".")
  .option("--dialect <dialect>", "for folders whose dialect cannot be told")
  .option("--tool <tool>", "add a pipeline with this tool")
  .option("--pipeline <name>", "the pipeline's name (default: the tool's)")
  .option("--source <name>", "the source that it copies")
  .option("--warehouse <warehouse>", "where its copy goes")
  .option("--job <path>", "its Neosync job file")
  .action(lazily(async () => (await import("./commands/init")).init));
program
  .command("export-query")
  .description("print the query that lists a warehouse's columns, for a pipeline's destination file")
  .argument("<warehouse>", "as in the pipeline's settings")
  .option("--schema <name>", "only this schema or dataset")
  .action(lazily(async () => (await import("./commands/export-query")).exportQuery));
program
  .command("lsp")
  .description("serve the language server on stdio")
  // Language clients add these to whatever they start.
  .addOption(new Option("--stdio").hideHelp())
  .addOption(new Option("--clientProcessId <pid>").hideHelp())
  .action(lazily(async () => (await import("../lsp/server")).serve));

// A reader such as `head` may close the pipe before all is printed.
process.stdout.on("error", () => process.exit());

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  else {
    const causes: unknown[] = error instanceof AggregateError ? error.errors : [error];
    for (const cause of causes)
      console.error(`schema-drift: ${printable(cause instanceof Error ? cause.message : String(cause))}`);
    process.exitCode = COULD_NOT_RUN;
  }
});
