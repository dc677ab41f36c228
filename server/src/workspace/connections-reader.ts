import { isDeepStrictEqual } from "node:util";
import type { SourceAnalysis } from "../analysis/source";
import type { DestinationObservation, Observation } from "../findings/drift/observation";
import { exportQuery } from "../formats/export-query";
import type { Address } from "../live/address";
import { repositoryAddress, userAddress, type Access } from "../live/credentials";
import { readerFor } from "../live/reader";
import { withSession, type Limits } from "../live/session";
import { DIALECT_TITLES } from "../schema/dialect-name";
import { InputError } from "../text/input-error";
import { warehouseLike } from "../warehouses/registry";
import { readCatalogExport, readScriptedSchema, textsAt } from "./connections-files";
import type { Link } from "./connections-links";
import type { Workspace } from "./workspace";

/** Reads one link, again and again. A reading that found nothing new is the same object as the one before. */
export class LinkReader {
  database: Observation | undefined;
  private destination: DestinationObservation | undefined;
  /** Equal for two readings of the same thing. */
  private fingerprint: unknown;

  constructor(
    private readonly workspace: Workspace,
    readonly link: Link,
    private readonly access: Access,
  ) {}

  /** `once` spares the fingerprint, which only a later reading needs. Throws `InputError`. */
  async read(limits: Limits, once = false): Promise<void> {
    const { target, role } = this.link;
    if (target.kind === "path") return this.readFiles(target.path);
    const address = await this.addressOf(target);
    return role === "source" ? this.readDatabase(address, limits, once) : this.readDestination(address, limits);
  }

  /** Hands the last reading to the analysis. */
  publish(): void {
    const { observations } = this.workspace.analysis.inputs;
    const { role, owner, name } = this.link;
    if (role === "source") observations.setDatabase(owner, name, this.database);
    else observations.setDestination(owner, this.destination);
  }

  withdraw(): void {
    this.database = this.destination = this.fingerprint = undefined;
    this.publish();
  }

  source(): SourceAnalysis {
    const source = this.workspace.analysis.sources.find(({ settings }) => settings.name === this.link.owner);
    if (!source) throw new InputError(`There is no source ${this.link.owner}.`);
    return source;
  }

  /** The settings on which a reading rests. */
  private readingSettings(): string {
    if (this.link.role !== "source") return "";
    const { dialect, database, placeholders, migrations } = this.source().settings;
    return JSON.stringify([dialect, database, placeholders, migrations?.runner.id]);
  }

  private async addressOf(target: Exclude<Link["target"], { kind: "path" }>): Promise<Address> {
    if (target.kind === "url")
      return repositoryAddress(target.url, this.access, (path) => this.workspace.files.resolve(path));
    if (target.kind === "user") return userAddress(target.url, this.access);
    const url = this.access.environment[target.variable];
    if (!url) throw new InputError(`The environment variable ${target.variable} is not set.`);
    return userAddress(url, this.access);
  }

  private async readFiles(path: string): Promise<void> {
    const texts = textsAt(this.workspace, path);
    const fingerprint = [this.readingSettings(), ...texts];
    if (isDeepStrictEqual(fingerprint, this.fingerprint)) return;
    if (this.link.role === "source") this.database = readScriptedSchema(this.source(), texts);
    else this.destination = await readCatalogExport(path, texts.get(path) ?? "");
    this.fingerprint = fingerprint;
  }

  private async readDatabase(address: Address, limits: Limits, once: boolean): Promise<void> {
    const { dialect, migrations } = this.source().settings;
    if (dialect === "sqlserver")
      throw new InputError(
        "SQL Server is not read live. Give the path of a scripted schema or an SSDT folder instead.",
      );
    if ((dialect === "postgres") !== (address.family === "postgres"))
      throw new InputError(
        `The source's dialect is ${DIALECT_TITLES[dialect]}, and the URL is for ${DIALECT_TITLES[address.family]}.`,
      );
    const reader = await readerFor(address);
    await withSession(address, limits, async (session) => {
      // Taken first, so that a change made during the reading shows next time. It fails if the bookkeeping is gone.
      const state = once
        ? undefined
        : await reader.fingerprint(session, this.database?.bookkeeping).catch(() => undefined);
      const fingerprint = state && `${this.readingSettings()} ${state}`;
      if (fingerprint && fingerprint === this.fingerprint) return;
      this.database = await reader.observe(session, address, migrations?.runner.bookkeeping?.tables ?? []);
      this.fingerprint = this.database.locked?.length ? undefined : fingerprint;
    });
  }

  private async readDestination(address: Address, limits: Limits): Promise<void> {
    const [reader, { tablesOfRows }] = await Promise.all([readerFor(address), import("../formats/catalog-export")]);
    const pipeline = this.workspace.analysis.pipelines.find(({ name }) => name === this.link.owner);
    // A MySQL server shows all its databases, and the source may well be among them.
    const schema =
      pipeline?.configured.settings.schema ?? (address.family === "mysql" ? address.database : address.schema);
    const rows = await withSession(address, limits, (session) =>
      reader.select(session, exportQuery(warehouseLike(address.family), schema)),
    );
    const destination = { tables: tablesOfRows(rows), partial: false };
    if (!isDeepStrictEqual(destination, this.destination)) this.destination = destination;
  }
}
