export interface DbtSource {
  readonly id: string;
  readonly sourceName: string;
  readonly name: string;
  /** Undefined where a template decides it. */
  readonly schema: string | undefined;
  /** The table's name in the warehouse. */
  readonly identifier: string;
  /** The YAML file that declares it. */
  readonly file: string;
}

export interface DbtNode {
  readonly id: string;
  /** Snapshots count as models. */
  readonly kind: "model" | "exposure";
  readonly name: string;
  readonly file: string;
  readonly parents: readonly string[];
  /** With its Jinja. Undefined for what is not written in SQL. */
  readonly sql?: string;
}

export interface DbtParts {
  readonly sources: readonly DbtSource[];
  readonly nodes: readonly DbtNode[];
}

export const sourceId = (sourceName: string, table: string): string => `source.${sourceName}.${table}`;
export const modelId = (name: string): string => `model.${name}`;
