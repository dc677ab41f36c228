import { spawnSync } from "node:child_process";
import { Workspace } from "../../server/src/workspace/workspace";
import { CLI } from "../support/cli";
import { connect, withDatabase } from "../support/servers";
import { inTurns, ms, timed, times } from "./measure";
import { generated } from "./projects";

const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

function run(root: string, args: string[], nodeArguments = []) {
  const { status, stderr } = spawnSync(process.execPath, [...nodeArguments, CLI, ...args], {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (status !== 0 && status !== 1) throw new Error(`${args.join(" ")}: ${stderr}`);
  return stderr;
}

const cold = (root, args) => () => timed(() => run(root, args));
const open = async (root) => (await Workspace.open(root, { environment: {} })).analysis;

export async function benchCommands({ name, root }) {
  const [pipeline] = (await open(root)).pipelines;
  const commands = [
    ["check"],
    ["schema"],
    ["history"],
    ["fix", "--dry-run"],
    ...(pipeline ? [["predict", "--pipeline", pipeline.name]] : []),
  ];
  const results = await inTurns(3, ...commands.map((args) => cold(root, args)));
  console.log(`${name}: ${commands.map(([command], at) => `${command} ${ms(results[at])}`).join(", ")}`);
}

/** `check` as a whole process, beside a running PostgreSQL that is sent the same files. */
export async function benchAgainstServer({ name, root }) {
  const [{ migrations, replaySource, settings }] = (await open(root)).sources;
  if (settings.dialect !== "postgres" || settings.setup)
    return console.log(`${name}: not timed beside a server, which needs PostgreSQL files and no setup`);
  const scripts = migrations.flatMap((migration) => {
    const { sql } = replaySource.scriptOf(migration);
    const needsOwnTransaction = /CONCURRENTLY|ADD VALUE/i.test(sql);
    return needsOwnTransaction
      ? replaySource.server.dialect.split(sql).map(({ start, end }) => sql.slice(start, end))
      : sql;
  });
  const replay = () =>
    withDatabase("postgres", async (url) => {
      const session = await connect(url);
      const took = await timed(async () => {
        for (const sql of scripts) await session.query(sql);
      });
      await session.end();
      return took;
    });
  const [server, ours] = await inTurns(3, replay, cold(root, ["check"]));
  console.log(`${name}: check ${ms(ours)}, PostgreSQL ${ms(server)}: ${times(server / ours)} its speed`);
}

export async function benchGrowth() {
  const roots = [generated(1000).root, generated(10000).root];
  const [small, large] = await inTurns(3, ...roots.map((root) => cold(root, ["check"])));
  const [smallMb, largeMb] = roots.map((root) =>
    Math.round(Number(run(root, ["check"], ["--import", PRINT_PEAK])) / 1024),
  );
  console.log(
    `ten times the history: ${times(large / small)} the time (${ms(small)}, ${ms(large)}), ${times(largeMb / smallMb)} the memory (${smallMb} MB, ${largeMb} MB)`,
  );
}
