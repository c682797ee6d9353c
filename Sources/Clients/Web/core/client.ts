import { Api } from "./api";
import { Draft } from "./draft";
import { asKycError, KycError } from "./errors";
import { Events, tell } from "./events";
import { type Options, sdkVersion } from "./model";
import { Onboarding } from "./onboarding";
import type { Platform, Storage } from "./platform";
import { jsonBytes, parseObject } from "./text";
import type { Owner } from "./tokens";

/** After this many milliseconds without an answer, a draft that is on the phone opens offline. */
const offlineTimeout = 4000;

async function lastOwner(userStorage?: Storage): Promise<Owner | undefined> {
  return parseObject<Owner>(await userStorage?.get("last"));
}

/** The SDK once it is configured. */
export class Client {
  private readonly events: Events;
  private api?: Api;
  private flow?: Onboarding;

  private constructor(
    private readonly options: Options,
    private readonly platform: Platform,
  ) {
    this.events = new Events(options, platform.clock);
    const { name, osVersion: os_version } = platform;
    const facts = { tenant_id: options.tenantId, sdk_version: sdkVersion, platform: name, os_version };
    this.events.emit("sdk.initialized", facts);
  }

  /** Sends nothing. The first tenant that an installation is given is the only one that it takes. */
  static async configure(options: Options, platform: Platform): Promise<Client> {
    if (!/^https:\/\/[^/]/i.test(options.apiBase)) {
      throw new KycError("E_INSECURE_TRANSPORT", "apiBase must start with https://");
    }
    const { tenantId } = options;
    if (tenantId) {
      const installation = platform.storage("installation");
      const locked =
        parseObject<{ tenantId: string }>(await installation.get("tenant"))?.tenantId ?? tenantId;
      if (locked !== tenantId)
        throw new KycError("E_TENANT_LOCKED", "This installation serves another tenant.");
      await installation.set("tenant", jsonBytes({ tenantId }));
    }
    return new Client(options, platform);
  }

  /**
   * Opens or resumes the token's session. With no network, it gives the draft that the phone holds, or else waits.
   * `productCode` is checked against the session, whose product the token decides.
   */
  async open(productCode?: string): Promise<Onboarding> {
    this.close();
    const api = (this.api = new Api(this.options, this.platform));
    const userStorage = await this.openUserStorage();
    const owner = await this.findOwner(api, userStorage).catch((cause) => {
      const error = asKycError(cause);
      this.events.emit("step.error", { error_code: error.code, message: error.message });
      if (error.endsToken) tell(this.options.onEnded, undefined);
      throw error;
    });
    api.requireOpen();
    const compartment = `session ${owner.kyc_session_id} ${owner.sub}`;
    // Before the draft is read, so that an older tab has stopped writing it.
    const lost = await this.claim(compartment);
    const draft = await Draft.load(this.platform.storage(compartment), this.platform.clock);
    draft.onWipe = async () => {
      if ((await lastOwner(userStorage))?.kyc_session_id === owner.kyc_session_id) await userStorage?.clear();
    };
    await this.events.keepIn(draft, api);
    api.requireOpen();
    const flow = new Onboarding(owner.kyc_session_id, draft, api, this.events, this.options, this.platform);
    this.flow = flow;
    void lost.later.then(() => flow.yieldToNewerTab());
    await this.waitForSession(flow);
    api.requireOpen();
    const { id: session_id, product_code } = flow.session;
    if (productCode && productCode !== product_code) {
      flow.close();
      throw new KycError("E_INVALID_INPUT", `The bank's token is for ${product_code}, not ${productCode}.`);
    }
    if (flow.result) await flow.finish();
    else this.events.emit("session.started", { session_id, product_code });
    // Remember the session only now. Otherwise a token that the appliance refuses would replace the real
    // draft's id.
    if (!draft.isFrozen) await userStorage?.set("last", jsonBytes(owner));
    return flow;
  }

  /** Known as soon as there has been a token, even if the session could not be opened. */
  get sessionId(): string | undefined {
    return this.api?.tokens.owner?.kyc_session_id;
  }

  /** Tries again now, rather than at the end of the current wait. */
  networkReturned(): void {
    this.api?.wake();
  }

  close(): void {
    this.flow?.close();
    this.api?.close();
    this.events.detach();
  }

  /**
   * The storage that remembers the user's last session id. That id unlocks the draft, so it is not kept where
   * the `sub` alone could open it.
   */
  private async openUserStorage(): Promise<Storage | undefined> {
    const { currentUser } = this.options;
    if (currentUser === undefined) return undefined;
    const userStorage = this.platform.storage(`user ${currentUser}`);
    if (!this.platform.isStorageKeyedByName) return userStorage;
    await userStorage.clear();
    return undefined;
  }

  /** Takes the compartment's lock. `later` resolves if another tab takes it afterwards. */
  private async claim(compartment: string): Promise<{ later: Promise<void> }> {
    let claimed: Promise<void> | undefined;
    const later = new Promise<void>((onLost) => (claimed = this.platform.claim?.(compartment, onLost)));
    await claimed;
    return { later };
  }

  /**
   * Finds whose session this is, from the token. Offline there is no token, so the signed-in user's last
   * session is used.
   */
  private async findOwner(api: Api, userStorage?: Storage): Promise<Owner> {
    try {
      await api.tokens.get();
    } catch (error) {
      if (error instanceof KycError) throw error;
      api.tokens.owner = await lastOwner(userStorage);
    }
    if (!api.tokens.owner) {
      api.onRetry = (endpoint, attempt, delay_ms) => {
        this.events.emit("network.retry", { endpoint, attempt, delay_ms });
        tell(this.options.onWarning, attempt === 1 ? "W_OFFLINE" : "W_NETWORK_RETRY");
      };
      await api.retrying("sessions", () => api.token());
    }
    return api.tokens.owner as Owner;
  }

  /** Resolves at the appliance's first answer, without waiting for the uploads that follow it. */
  private waitForSession(flow: Onboarding): Promise<void> {
    const saved = flow.draft.session;
    return new Promise((resolve, reject) => {
      const settle = () => {
        cancelTimer();
        flow.listeners.delete(onChange);
        if (flow.failure) reject(flow.failure);
        else resolve();
      };
      const noteOffline = () => {
        if (!flow.warnings.has("W_OFFLINE")) flow.warn("W_OFFLINE");
        if (saved) settle();
      };
      const onChange = () => {
        if (flow.failure || flow.draft.session !== saved) settle();
        else if (flow.isOffline) noteOffline();
      };
      // The listener stays after this timeout, so that a network that fails later still gives `W_OFFLINE`.
      const cancelTimer = this.platform.clock.after(offlineTimeout, () => saved && resolve());
      flow.listeners.add(onChange);
      // A flow that is closed meanwhile calls no listener, so settle on the request too.
      flow.openSession().then(settle, settle);
    });
  }
}
