import type { Fix } from "../findings/finding";
import type { RefusalDetails } from "../sql/refusal";

/** The "did you mean" of a refusal. It is a guess, so it is never preferred. */
export function suggestionFixes({ suggestion }: RefusalDetails): Fix[] {
  if (!suggestion) return [];
  const { place, replacement } = suggestion;
  const edit = { start: place.start, end: place.end, text: replacement };
  return [
    {
      title: `Change to ${replacement}`,
      preferred: false,
      edits: () => [{ kind: "change", file: place.file, edits: [edit] }],
    },
  ];
}
