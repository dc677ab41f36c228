import type { Analysis } from "../analysis/analysis";
import type { ConnectionTarget } from "../analysis/settings";
import type { Place } from "../text/place";

/** A URL that a user added for themselves. It is in no file, and holds no password. */
export interface UserConnection {
  readonly source: string;
  readonly name: string;
  readonly url: string;
}

/** Something to read: a source's connection, or a pipeline's destination. */
export interface Link {
  /** Stable, and unique in a workspace. */
  readonly id: string;
  readonly role: "source" | "destination";
  /** The source's name, or the pipeline's. */
  readonly owner: string;
  /** For a destination, the pipeline's name again. */
  readonly name: string;
  readonly target: ConnectionTarget | { readonly kind: "user"; readonly url: string };
  readonly place?: Place;
}

export function linksOf({ sources, pipelines }: Analysis, added: readonly UserConnection[] = []): Link[] {
  const link = (fields: Omit<Link, "id">): Link => ({
    ...fields,
    id: JSON.stringify([fields.role, fields.owner, fields.name]),
  });
  return [
    ...sources.flatMap(({ settings: { name: owner, connections } }) => [
      ...connections.map((connection) => link({ ...connection, role: "source", owner })),
      ...added
        .filter(({ source, name }) => source === owner && !connections.some((connection) => connection.name === name))
        .map(({ name, url }) => link({ role: "source", owner, name, target: { kind: "user", url } })),
    ]),
    ...pipelines.flatMap(({ name, configured: { destination } }) =>
      destination ? link({ ...destination, role: "destination", owner: name, name }) : [],
    ),
  ];
}

export function titleOf({ role, name }: Link): string {
  return role === "source" ? `the connection ${name}` : `the destination of ${name}`;
}
