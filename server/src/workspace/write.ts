import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { applyEdits, type FileEdit } from "../text/edit";
import { InputError } from "../text/input-error";
import type { DiskFiles } from "./disk-files";

interface Write {
  readonly file: string;
  readonly path: string;
  readonly bytes: Buffer;
  /** Absent for a new file. */
  readonly mode?: number;
}

/** Writes all the edits or none: every file is checked, and written beside its target, before one is moved in. */
export function writeEdits(files: DiskFiles, edits: readonly FileEdit[]): void {
  const writes = edits.map((edit) => guarded(edit.file, () => planWrite(files, edit)));
  const draftOf = ({ path }: Write): string => `${path}.${process.pid}.tmp`;
  const drafted: Write[] = [];
  try {
    for (const write of writes)
      guarded(write.file, () => {
        mkdirSync(dirname(write.path), { recursive: true });
        writeFileSync(draftOf(write), write.bytes, { flag: "wx", mode: write.mode });
        drafted.push(write);
        // The umask has narrowed it.
        if (write.mode !== undefined) chmodSync(draftOf(write), write.mode);
      });
    for (const write of writes) guarded(write.file, () => renameSync(draftOf(write), write.path));
  } finally {
    for (const write of drafted) rmSync(draftOf(write), { force: true });
  }
}

function planWrite(files: DiskFiles, edit: FileEdit): Write {
  const { file } = edit;
  const path = files.resolve(file);
  if (edit.kind === "create") {
    if (existsSync(path)) throw new InputError(`${file} already exists, and is left as it is.`);
    return { file, path, bytes: Buffer.from(edit.text) };
  }
  const original = readFileSync(path);
  const text = legacyHookDecode(original, "utf-8");
  if (text !== files.read(file))
    throw new InputError(`${file} has changed in the meantime, and is left as it is. Run the command again.`);
  const encoding = getBOMEncoding(original);
  if (!encode(text, encoding).equals(original))
    throw new InputError(
      `${file} is neither UTF-8 nor UTF-16, so an edit would damage it. Save it as UTF-8 and run the command again.`,
    );
  accessSync(path, constants.W_OK);
  return { file, path, bytes: encode(applyEdits(text, edit.edits), encoding), mode: statSync(path).mode };
}

/** As the file was saved: in the encoding that its byte-order mark names, if it has one. */
function encode(text: string, marked: ReturnType<typeof getBOMEncoding>): Buffer {
  if (marked === null) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, marked === "utf-8" ? "utf8" : "utf16le");
  return marked === "utf-16be" ? bytes.swap16() : bytes;
}

function guarded<T>(file: string, attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code === undefined ? error : new InputError(`${file} cannot be written (${code}), and is left as it is.`);
  }
}
