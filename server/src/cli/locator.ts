import type { Files } from "../text/files";
import { Lines } from "../text/lines";
import type { Place } from "../text/place";

/** Lines and columns count from 1, and the end is exclusive. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export class Locator {
  private readonly lines = new Map<string, Lines>();

  constructor(private readonly files: Files) {}

  locate({ file, start, end }: Place): Location {
    const lines = this.linesOf(file);
    const [from, to] = [lines.positionAt(start), lines.positionAt(end)];
    return { file, line: from.line + 1, column: from.character + 1, endLine: to.line + 1, endColumn: to.character + 1 };
  }

  linesOf(file: string): Lines {
    const lines = this.lines.get(file) ?? new Lines(this.files.read(file) ?? "");
    this.lines.set(file, lines);
    return lines;
  }
}
