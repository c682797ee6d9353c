import { KycError } from "./errors";
import type { Options } from "./model";
import { fromBase64, parseObject } from "./text";

export interface Owner {
  sub: string;
  kyc_session_id: string;
}

/** The bank's token. Only the appliance verifies it; it is read here to learn whose session this is. */
export class Tokens {
  owner?: Owner;
  private token?: Promise<string>;
  private expired?: string;

  constructor(private readonly options: Options) {}

  /** Requests that need one at the same time share one call to the bank. */
  get(): Promise<string> {
    this.token ??= this.ask().catch((error) => {
      this.token = undefined;
      throw error;
    });
    return this.token;
  }

  /** Forgets an expired token, unless another request has already replaced it. */
  async discard(expired: string): Promise<void> {
    const held = this.token;
    if ((await held?.catch(() => undefined)) === expired && this.token === held) {
      this.token = undefined;
      this.expired = expired;
    }
  }

  private async ask(): Promise<string> {
    const token = (await this.options.sessionProvider(this.expired))?.trim();
    if (!token) throw new KycError("E_SESSION_EXPIRED", "The bank gave no token.");
    const claims = parseObject<Partial<Owner>>(fromBase64(token.split(".")[1] ?? ""));
    const { sub, kyc_session_id } = claims ?? {};
    const isWellFormed = /^[\w.=-]+$/.test(token) && /^[\w-]{1,64}$/.test(kyc_session_id ?? "");
    if (!isWellFormed || typeof sub !== "string" || !kyc_session_id) {
      throw new KycError("E_AUTH_INVALID", "The token is not a JWT with a sub and a kyc_session_id.");
    }
    if (sub !== (this.owner?.sub ?? this.options.currentUser ?? sub)) {
      throw new KycError("E_USER_MISMATCH", "The token is for another user.");
    }
    if (kyc_session_id !== (this.owner?.kyc_session_id ?? kyc_session_id)) {
      throw new KycError("E_SESSION_EXPIRED", "The new token is for another session.");
    }
    this.owner = { sub, kyc_session_id };
    return token;
  }
}
