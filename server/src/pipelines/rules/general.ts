// Rules that answer any kind of event, and ways to combine rules.
import { eventPhrase, type EventKind, type Rule, type SyncEvent } from "../model/events";
import { mirror } from "../model/mirror";
import type { Sync } from "../model/sync";
import { manual, resync } from "./remedies";

export const noEffect: Rule = { says: "No effect", play: () => undefined };

/** For an event that the tool cannot meet. */
export const notApplicable: Rule = { ...noEffect, says: "Does not apply" };

export const undocumented: Rule = {
  says: "Not documented: no alarm",
  play(sync, event) {
    sync.inform("outcome-unknown", `${sync.tool} does not document what it does when ${eventPhrase(sync, event)}.`);
  },
};

export const applied: Rule = {
  says: "Applied in place",
  play(sync, event) {
    sync.inform("change-applied", `${sync.tool} follows in ${sync.copy.name} when ${eventPhrase(sync, event)}.`);
    mirror(sync, event);
  },
};

/** The tool stops. Without `cure`, which completes "… until you", the cure is to resync the table. */
export function stops(how: "halts" | "fails", cure?: (sync: Sync) => string): Rule {
  return {
    says: how === "halts" ? "Halts" : "Fails",
    play(sync, event) {
      const message = `${sync.tool} ${how} when ${eventPhrase(sync, event)}, until you ${cure?.(sync) ?? sync.resync}.`;
      sync.stop(how, message, { remedies: [cure ? manual(cure(sync)) : resync(sync)] });
    },
  };
}

/** `condition` completes "If …" in the manual. */
export function when<Kind extends EventKind>(
  condition: string,
  test: (sync: Sync, event: SyncEvent<NoInfer<Kind>>) => boolean,
  then: Rule<NoInfer<Kind>>,
  otherwise: Rule<NoInfer<Kind>>,
): Rule<Kind> {
  return {
    says: `${otherwise.says}. If ${condition}: ${then.says.charAt(0).toLowerCase()}${then.says.slice(1)}`,
    play: (sync, event) => (test(sync, event) ? then : otherwise).play(sync, event),
  };
}

/** Adds a sentence to the rule's messages, where `applies`, and to the manual. */
export function noting<Kind extends EventKind>(
  rule: Rule<Kind>,
  note: string,
  applies: (sync: Sync, event: SyncEvent<Kind>) => boolean = () => true,
): Rule<Kind> {
  return {
    says: `${rule.says}. ${note}`,
    play(sync, event) {
      const outer = sync.notes;
      if (applies(sync, event)) sync.notes = ` ${note}.${outer}`;
      rule.play(sync, event);
      sync.notes = outer;
    },
  };
}
