/** Markup that is safe to show. Only `html` makes it, and that escapes every value that is not already `Html`. */
export interface Html {
  readonly markup: string;
}

type Value = string | number | Html | readonly Html[];

export function html(literals: TemplateStringsArray, ...values: Value[]): Html {
  return { markup: String.raw({ raw: literals }, ...values.map(markupOf)) };
}

function markupOf(value: Value): string {
  if (typeof value !== "object") return String(value).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return "markup" in value ? value.markup : value.map(markupOf).join("");
}
