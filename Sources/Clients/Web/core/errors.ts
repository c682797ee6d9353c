import { scrub } from "./scrub";

export interface FieldProblem {
  field: string;
  reason: string;
}

/** Act on `code`. The message is for a developer's log, and is scrubbed. */
export class KycError extends Error {
  override readonly name = "KycError";

  constructor(
    readonly code: string,
    message: string,
    readonly status = 0,
    readonly fields: FieldProblem[] = [],
  ) {
    super(scrub(message));
  }

  /** The appliance refused this request's content. The session can go on with other content. */
  get isAboutContent(): boolean {
    return [400, 404, 409, 413, 415, 422].includes(this.status) && this.code !== "E_UNAVAILABLE";
  }

  /** The token is of no use, and a renewal would not help. */
  get endsToken(): boolean {
    return ["E_AUTH_INVALID", "E_USER_MISMATCH"].includes(this.code);
  }

  toJSON() {
    return { code: this.code, message: this.message, fields: this.fields };
  }
}

export function asKycError(error: unknown): KycError {
  return error instanceof KycError ? error : new KycError("E_UNAVAILABLE", String(error));
}
