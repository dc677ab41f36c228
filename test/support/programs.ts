// Finds the programs that the tests need, or installs conda-forge's or Debian's build.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { delimiter, join } from "node:path";

// Not in the home folder: PostgreSQL refuses to run as root, and another user cannot read root's home.
const TOOLS = join(tmpdir(), `schema-drift-tools-${userInfo().uid}`);

const PROGRAMS = {
  postgres: {
    version: /\) (1[7-9]|[2-9]\d)\./,
    conda: ["postgresql=17", "pgvector"],
    wanted: "PostgreSQL 17 or later",
  },
  mysqld: {
    version: /Ver 8\.4\./,
    folder: "mysql",
    conda: ["mysql-server=8.4", "mysql-client=8.4"],
    wanted: "MySQL 8.4",
  },
  mariadbd: { debian: "mariadb-server", wanted: "MariaDB" },
  pgbouncer: { debian: "pgbouncer", wanted: "PgBouncer" },
  chromium: { debian: "chromium", wanted: "Chromium" },
  "code-server": { conda: ["code-server=4.114.0"], wanted: "code-server", ownCopy: true },
};

const succeeds = (command, args) =>
  spawnSync(command, args, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } }).status ===
  0;

/** The real path of a program; its siblings (initdb, pg_dump, mysqldump) are in the same folder. */
export function program(name: keyof typeof PROGRAMS): string {
  const { version, folder = name, conda, debian, wanted, ownCopy }: Record<string, never> = PROGRAMS[name];
  mkdirSync(TOOLS, { recursive: true });
  if (statSync(TOOLS).uid !== userInfo().uid) throw new Error(`${TOOLS} belongs to another user`);
  const prefix = join(TOOLS, folder);
  const onMachine = ownCopy ? [] : [...process.env.PATH.split(delimiter), "/usr/sbin"];
  const find = () =>
    [join(prefix, "bin"), ...onMachine]
      .map((directory) => join(directory, name))
      .find((path) => existsSync(path) && (!version || version.test(spawnSync(path, ["--version"]).stdout)));
  let path = find();
  if (!path) {
    if (conda)
      succeeds("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...conda]);
    else if (succeeds("apt-get", ["update", "-qq"]))
      succeeds("apt-get", ["install", "-qq", "--no-install-recommends", debian]);
    path = find();
  }
  if (path) return ownCopy ? path : realpathSync(path);
  const remedy = conda
    ? "install micromamba, and the tests fetch it from conda-forge"
    : `install the package ${debian}`;
  throw new Error(`The tests need ${wanted}: ${remedy}.`);
}

export function installPrograms() {
  for (const name of Object.keys(PROGRAMS)) program(name);
}
