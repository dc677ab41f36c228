// The parts of a type as a server spells it.

export function baseOf(type: string): string {
  return /^\w*/.exec(type)?.[0] ?? type;
}

export function lengthOf(type: string): number | undefined {
  const length = /^\w+\((\d+)/.exec(type)?.[1];
  return length === undefined ? undefined : Number(length);
}
