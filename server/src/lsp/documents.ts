import { isAbsolute, join, relative, sep } from "node:path";
import { Range, type Location, type Position } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import type { Files } from "../text/files";
import { InputError } from "../text/input-error";
import type { Place } from "../text/place";

/** Translates between the protocol's URIs and positions, and one folder's files and offsets. */
export class Documents {
  readonly open = new Map<string, TextDocument>();
  /** Kept for their line offsets. */
  private readonly closed = new Map<string, TextDocument>();

  constructor(
    readonly folder: string,
    private readonly files: Pick<Files, "read">,
  ) {}

  /** Undefined outside the folder. */
  fileOf(uri: string): string | undefined {
    const { scheme, fsPath } = URI.parse(uri);
    const inside = relative(this.folder, fsPath).split(sep).join("/");
    return scheme !== "file" || /^\.\.(?:\/|$)/.test(inside) || isAbsolute(inside) ? undefined : inside;
  }

  uriOf(file: string): string {
    return this.open.get(file)?.uri ?? URI.file(join(this.folder, file)).toString();
  }

  /** The editor's text, where the file is open. */
  textOf(file: string): string | undefined {
    const document = this.open.get(file);
    return document?.getText().slice(markLength(document));
  }

  offsetOf(file: string, position: Position): number {
    const document = this.documentOf(file);
    return document.offsetAt(position) - markLength(document);
  }

  rangeOf({ file, start, end }: Place): Range {
    const document = this.documentOf(file);
    const mark = markLength(document);
    return Range.create(document.positionAt(start + mark), document.positionAt(end + mark));
  }

  locationOf(place: Place): Location {
    return { uri: this.uriOf(place.file), range: place.end === 0 ? Range.create(0, 0, 0, 0) : this.rangeOf(place) };
  }

  read(file: string): string {
    try {
      return this.files.read(file) ?? "";
    } catch (error) {
      // That the file cannot be read may be the very finding that is being placed.
      if (error instanceof InputError) return "";
      throw error;
    }
  }

  private documentOf(file: string): TextDocument {
    const open = this.open.get(file);
    if (open) return open;
    const [text, known] = [this.read(file), this.closed.get(file)];
    const document = known?.getText() === text ? known : TextDocument.create(file, "", 0, text);
    this.closed.set(file, document);
    return document;
  }
}

/** Some editors send the byte-order mark, which the analysis never sees. */
function markLength(document: TextDocument): number {
  return document.getText().startsWith("\uFEFF") ? 1 : 0;
}
