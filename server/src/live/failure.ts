import { InputError } from "../text/input-error";

/** Who logs in where. A stored password is kept under this. */
export interface Login {
  readonly host: string;
  readonly port: number;
  readonly user: string;
}

/** Its message holds no password. */
export class ConnectionFailure extends InputError {
  constructor(
    message: string,
    /** What the user can give to get further: a password, or leave to use theirs with a host that the repository names. */
    readonly needs?: { readonly what: "password" | "approval"; readonly login: Login },
  ) {
    super(message);
  }
}
