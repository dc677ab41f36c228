import type { Socket } from "node:net";
import mysql from "mysql2/promise";
import { isSocket, loginOf, type Address } from "../address";
import { codeOf, type Driver, type Session, type TextRow } from "../session";
import type { TlsPlan } from "../tls";

const BINARY_CHARACTER_SET = 63;
/** The blob types, VARCHAR, VAR_STRING and STRING. */
const STRING_TYPES = new Set([15, 249, 250, 251, 252, 253, 254]);
const BIT = 16;

export const driver: Driver = {
  async connect(address, socket, tls) {
    try {
      return sessionOf(await open(address, socket, isSocket(address) ? undefined : tls));
    } catch (error) {
      if (tls?.optional && codeOf(error) === "HANDSHAKE_NO_SSL_SUPPORT") return undefined;
      throw error;
    }
  },
};

async function open(address: Address, socket: Socket, tls: TlsPlan | undefined): Promise<mysql.Connection> {
  const { host, port, user } = loginOf(address);
  const { password, database } = address;
  // The driver does not tell TLS a host that is an IP address, and Node would then check the certificate for localhost.
  Object.assign(socket, { _host: host });
  const connection = await mysql.createConnection({
    stream: socket.connect(isSocket(address) ? { path: host } : { host, port, noDelay: true }),
    host,
    user,
    password,
    database,
    connectTimeout: 0,
    flags: ["-LOCAL_FILES"],
    disableEval: true,
    ssl: tls && { ...tls.context, rejectUnauthorized: tls.checksAuthority, verifyIdentity: tls.checksHost },
  });
  return connection.on("error", () => undefined);
}

function sessionOf(connection: mysql.Connection): Session {
  return {
    async run(statements) {
      const results: TextRow[][] = [];
      for (const sql of statements) {
        const [rows, fields] = await connection.query<mysql.RowDataPacket[][]>({
          sql,
          rowsAsArray: true,
          typeCast: false,
        });
        results.push(Array.isArray(rows) ? rows.map((row) => textRow(row, fields)) : []);
      }
      return results;
    },
    close: () => connection.end(),
  };
}

function textRow(values: readonly unknown[], fields: readonly mysql.FieldPacket[]): TextRow {
  const row: Record<string, string | null> = {};
  fields.forEach((field, position) => {
    const value = values[position];
    row[field.name.toLowerCase()] = Buffer.isBuffer(value) ? textOf(value, field) : null;
  });
  return row;
}

function textOf(value: Buffer, { columnType = 0, characterSet }: mysql.FieldPacket): string {
  if (columnType === BIT) return BigInt(`0x0${value.toString("hex")}`).toString();
  return value.toString(characterSet === BINARY_CHARACTER_SET && STRING_TYPES.has(columnType) ? "hex" : "utf8");
}
