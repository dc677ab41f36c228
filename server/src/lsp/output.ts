import { Writable } from "node:stream";

/** The protocol's library writes a header and then its body. Sent together, they wake the editor once. */
export function wholeMessages(output: NodeJS.WritableStream): Writable {
  let header: Buffer | undefined;
  return new Writable({
    write(chunk: Buffer, _, done) {
      const held = header;
      header = held ? undefined : chunk;
      if (held) output.write(Buffer.concat([held, chunk]), done);
      else done();
    },
  });
}
