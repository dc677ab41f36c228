import { AbstractMessageWriter, type Message, type MessageWriter } from "vscode-languageserver";

/** Sends a message at once, in one write. The library's own takes two writes and several turns of the event loop. */
export class DirectWriter extends AbstractMessageWriter implements MessageWriter {
  constructor(private readonly output: NodeJS.WritableStream) {
    super();
  }

  write(message: Message): Promise<void> {
    const body = JSON.stringify(message);
    this.output.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    return Promise.resolve();
  }

  end(): void {
    this.output.end();
  }
}
