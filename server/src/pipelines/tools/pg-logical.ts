import * as z from "zod";
import { finalCatalog } from "../../history/history";
import type { Catalog } from "../../schema/catalog";
import type { Publication } from "../../schema/objects";
import { membershipsOf, replicaIdentityOf, sendsColumn, type Membership } from "../../schema/publications";
import { quoteIfNeeded, quoteQualified } from "../../schema/quote";
import { primaryKeyOf, type Table } from "../../schema/table";
import type { Consequence, TimedStep } from "../consequence";
import { defineTool } from "../model/define-tool";
import type { EventKind, Rule } from "../model/events";
import type { Sync } from "../model/sync";
import { settingConsequence } from "../model/unmatched";
import { missingLabels } from "../postgres/enum-labels";
import { ASSUMED_PUBLICATION, tablesTouchedBy } from "../postgres/publications";
import { identityProblems } from "../postgres/replica-identity";
import { resumed } from "../rules/columns";
import { noEffect, notApplicable, when } from "../rules/general";
import { after, evolve } from "../rules/remedies";
import { missUpdate, removalArrives, rewriteMissed, rowsStay, updateArrives } from "../rules/rows";
import {
  columnMissing,
  frozenUnlessRequired,
  notNullKept,
  renamedTableMissing,
  renameMissing,
  tableMissing,
} from "../rules/strict";
import { tableFrozen, tableResumed } from "../rules/tables";
import { typeKept } from "../rules/types";

const keyChanged: Rule<"changeKey"> = {
  says: "Inserts go on. Updates and deletes fail if the new replica identity lacks a column of the subscriber's key",
  play(sync, { before }) {
    const key = typeof before.replicaIdentity === "object" ? replicaIdentityOf(before) : primaryKeyOf(before);
    const identity = replicaIdentityOf(sync.table);
    const isFound =
      key.length > 0 ? key.every((name) => identity.includes(name)) : sync.table.replicaIdentity === "full";
    if (isFound || identity.length === 0) return;
    const quote = (name: string): string => quoteIfNeeded("postgres", name);
    const old = before.constraints.find(({ kind }) => kind === "primary key");
    const table = quoteQualified("postgres", { schema: sync.copy.schema ?? null, name: sync.copy.name });
    const name = quote(old?.name ?? `${sync.copy.name}_pkey`);
    const sql = `ALTER TABLE ${table} DROP CONSTRAINT IF EXISTS ${name}, ADD CONSTRAINT ${name} PRIMARY KEY (${identity.map(quote).join(", ")})`;
    const has = key.length > 0 ? `keeps the key (${key.join(", ")})` : "has no key";
    const message = `${sync.tool} fails at the next update of ${sync.copy.name}: the subscriber ${has}, and is sent (${identity.join(", ")}).`;
    const remedies = [evolve("Change the key on the subscriber too", after({ kind: "statement", sql }))];
    sync.stop("fails", message, { remedies });
  },
};

const updateUnpublished: Rule<"update"> = {
  says: "Missed",
  play: (sync, event) => missUpdate(sync, event, "the publication does not publish updates"),
};

function refreshStep(subscription: string | undefined): TimedStep {
  if (subscription === undefined)
    return after({ kind: "manual", instruction: "On the subscriber, run ALTER SUBSCRIPTION … REFRESH PUBLICATION." });
  return after({
    kind: "statement",
    sql: `ALTER SUBSCRIPTION ${quoteIfNeeded("postgres", subscription)} REFRESH PUBLICATION`,
  });
}

function assumption(named: string | undefined, catalog: Catalog): Consequence {
  const assumed = "so we take it to publish all of the pipeline's tables, with all their columns";
  if (named === undefined)
    return {
      ...settingConsequence({ setting: ["tool"] }, `No migration creates a publication, ${assumed}.`),
      severity: "info",
    };
  const consequence = settingConsequence(
    { setting: ["publication"] },
    `No migration creates the publication ${named}, ${assumed}.`,
  );
  return catalog.publications.size > 0 && !catalog.publications.has(named)
    ? consequence
    : { ...consequence, severity: "info" };
}

export const pgLogical = defineTool({
  id: "pg-logical",
  title: "Logical replication",
  dialects: ["postgres"],
  warehouses: ["postgres"],
  loadsNoOther: true,
  settings: {
    publication: z.string().optional().describe("The publication that the subscriber reads. By default, all of them."),
    subscription: z.string().optional().describe("The subscription's name, for the scripts that refresh it."),
    disableOnError: z
      .boolean()
      .default(false)
      .describe("The subscription's disable_on_error: it halts where it would fail."),
  },
  variants: [{ title: "A change on the publisher only" }],
  behave({ options, catalog: applied }) {
    const subscribed = (catalog: Catalog): Publication[] =>
      [...catalog.publications.values()].filter(({ name }) => name === (options.publication ?? name));
    // An uncertain publication was made elsewhere, and may hold more than the migrations add to it.
    const isDeclared = (catalog: Catalog): boolean => subscribed(catalog).some(({ uncertain }) => !uncertain);
    const isAssumed = !isDeclared(applied);
    const memberships = (table: Table, catalog: Catalog): Membership[] => {
      const known = membershipsOf(subscribed(catalog), table, catalog);
      return isAssumed && known.length === 0 ? membershipsOf([ASSUMED_PUBLICATION], table, catalog) : known;
    };
    const ifPublished = <Kind extends Publication["publish"][number] & EventKind>(
      verb: Kind,
      rule: Rule<Kind>,
      missed: Rule<Kind>,
    ): Rule<Kind> => {
      const isLeftOut = ({ table, catalog }: Sync): boolean =>
        !memberships(table, catalog).some(({ publication }) => publication.publish.includes(verb));
      return when<Kind>("`publish` leaves it out", isLeftOut, missed, rule);
    };
    return {
      reads: "rows",
      haltsOnFailure: options.disableOnError,
      resync: (table) => `copy ${table} to the subscriber again`,
      resyncStep: (table) =>
        `Take ${table} out of the publication and refresh the subscription. Empty ${table} on the subscriber and give it ` +
        `the publisher's columns. Then put it back in the publication, and refresh again.`,
      schemaName: ({ schema }) => schema ?? undefined,
      tableName: ({ name }) => name,
      columnName: (name) => name,
      typeName: (_, { type }) => type,
      keeps: { notNull: true, defaults: true },
      followsRenames: true,
      selects: (table, catalog) =>
        memberships(table, catalog).some(({ publication }) => !(table.partition && publication.viaPartitionRoot)),
      sends: (column, table, catalog) => memberships(table, catalog).some((member) => sendsColumn(member, column)),
      touches: tablesTouchedBy,
      keyOf: replicaIdentityOf,
      beginsLater: (final) => isAssumed && isDeclared(final),
      review(input, scope) {
        const final = finalCatalog(input.history);
        const published = (table: Table, catalog: Catalog): Membership[] =>
          isAssumed && !isDeclared(final) && scope.lists(table)
            ? memberships(table, catalog)
            : membershipsOf(subscribed(catalog), table, catalog);
        return [
          ...(isAssumed && !isDeclared(final) ? [assumption(options.publication, final)] : []),
          ...identityProblems(input, published),
          ...(isAssumed && isDeclared(final) ? [] : missingLabels(input, scope)),
        ];
      },
      rules: {
        addColumn: columnMissing,
        dropColumn: frozenUnlessRequired,
        renameColumn: renameMissing,
        reuseColumn: resumed,
        resizeColumn: typeKept(),
        retypeColumn: typeKept(),
        dropNotNull: notNullKept(),
        setNotNull: noEffect,
        changeKey: keyChanged,
        loseCursor: notApplicable,
        addTable: tableMissing(() => [refreshStep(options.subscription)]),
        dropTable: tableFrozen,
        renameTable: renamedTableMissing,
        replaceTable: tableResumed,
        truncate: ifPublished("truncate", removalArrives, rowsStay),
        update: ifPublished("update", updateArrives, updateUnpublished),
        rewrite: rewriteMissed,
        delete: ifPublished("delete", removalArrives, rowsStay),
      },
    };
  },
});
