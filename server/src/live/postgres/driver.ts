import type { Socket } from "node:net";
import { checkServerIdentity } from "node:tls";
import pg from "pg";
import { isSocket, loginOf, type Address } from "../address";
import type { Driver, Session, TextRow } from "../session";
import type { TlsPlan } from "../tls";

const BYTEA = 17;
const NO_BINDING = "channel_binding=require is set, and the server does not offer channel binding";

const asText = (text: string): string => text;
const types = { getTypeParser: (type: number) => (type === BYTEA ? (text: string) => text.slice(2) : asText) };

export const driver: Driver = {
  async connect(address, socket, tls) {
    const binding = { offered: false, proven: false };
    const client = newClient(address, socket, isSocket(address) ? undefined : tls, () => {
      if (address.tls.channelBinding && !binding.offered) throw new Error(NO_BINDING);
      if (address.password === undefined) throw new Error("The server asks for a password, and none is given");
      return address.password;
    });
    // The driver has no setting that keeps PGOPTIONS and PGREPLICATION out of the start-up message.
    Object.assign(Reflect.get(client, "connectionParameters") as object, {
      options: undefined,
      replication: undefined,
    });
    client.on("error", () => undefined);
    client.connection.on("authenticationSASL", ({ mechanisms }: { mechanisms: string[] }) => {
      binding.offered = mechanisms.includes("SCRAM-SHA-256-PLUS");
    });
    client.connection.on("authenticationSASLFinal", () => (binding.proven = binding.offered));
    try {
      await client.connect();
    } catch (error) {
      if (tls?.optional && String(error).includes("does not support SSL")) return undefined;
      throw error;
    }
    if (address.tls.channelBinding && !binding.proven) throw new Error(NO_BINDING);
    return sessionOf(client);
  },
};

/** Sends no start-up option but the application's name, since PgBouncer refuses others. */
function newClient(address: Address, socket: Socket, tls: TlsPlan | undefined, password: () => string): pg.Client {
  const login = loginOf(address);
  return new pg.Client({
    ...login,
    database: address.database ?? login.user,
    // Given a function, the driver never looks in PGPASSWORD or .pgpass by itself.
    password,
    application_name: "schema-drift",
    stream: () => socket,
    types,
    enableChannelBinding: address.tls.channelBinding,
    sslnegotiation: tls && address.tls.direct ? "direct" : "postgres",
    ssl: tls
      ? {
          ...tls.context,
          rejectUnauthorized: tls.checksAuthority,
          checkServerIdentity: tls.checksHost ? checkServerIdentity : () => undefined,
        }
      : false,
  });
}

function sessionOf(client: pg.Client): Session {
  return {
    // One simple query: one round trip, and nothing prepared.
    async run(statements) {
      const results = [await client.query<TextRow>(statements.join(";\n"))].flat();
      return results.map(({ rows }) => rows);
    },
    close: () => client.end(),
  };
}
