import type { Api } from "./api";
import type { Draft } from "./draft";
import { KycError } from "./errors";
import type { KycEvent, Options } from "./model";
import { type Clock, randomId } from "./platform";
import { scrub } from "./scrub";
import { jsonBytes, parseObject } from "./text";

/** Days without a network must not fill the phone, nor the session's allowance of events. */
const maxQueuedEvents = 300;
/** The fields that an app may fill with anything. */
const freeTexts = ["message", "error_code", "capture_type"];

/** Calls one of the app's listeners. An exception in it must not end the onboarding. */
export function tell<Value>(listener: ((value: Value) => void) | undefined, value: Value): void {
  try {
    listener?.(value);
  } catch {
    // The app's error is not ours to report.
  }
}

/** Gives each event to the app at once, and to the appliance in batches once there is a session. */
export class Events {
  private queued: KycEvent[] = [];
  private draft?: Draft;
  private destination?: { api: Api; batch: number };
  private cancelTimer?: () => void;
  private sending = Promise.resolve();

  constructor(
    private readonly options: Options,
    private readonly clock: Clock,
  ) {}

  emit(name: string, payload: KycEvent["payload"]): void {
    for (const field of freeTexts) {
      const text = payload[field];
      if (typeof text === "string") payload[field] = scrub(text);
    }
    const event = { id: randomId(this.clock), name, at: new Date(this.clock.now()).toISOString(), payload };
    if (this.queued.length >= maxQueuedEvents) {
      const retry = this.queued.findIndex((each) => each.name === "network.retry");
      this.queued.splice(Math.max(retry, 0), 1);
    }
    this.queued.push(event);
    tell(this.options.onEvent, { ...event, payload: { ...payload } });
    this.save();
    this.flushIn(2000);
  }

  /** Stores events in this draft from now on, and loads those that an earlier run could not send. */
  async keepIn(draft: Draft, api: Api): Promise<void> {
    const earlier = parseObject<KycEvent[]>(await draft.kept("events")) ?? [];
    // A later opening may be another customer's, whose token must not carry these.
    api.requireOpen();
    this.queued.unshift(...earlier.filter((event) => !this.queued.some(({ id }) => id === event.id)));
    this.draft = draft;
  }

  sendThrough(api: Api, batch: number): void {
    if (api.isClosed) return;
    this.destination = { api, batch };
    this.flushIn(2000);
  }

  /** One attempt. Events never hold up an onboarding, and their failures make no events. */
  flush(): Promise<void> {
    this.sending = this.sending
      .then(() => this.sendAll())
      .catch((error) => {
        // Retry only after a network failure: sending a refused token again would raise security alerts.
        if (!(error instanceof KycError)) this.flushIn(15_000);
      });
    return this.sending;
  }

  /** Stops sending. Unsent events stay in their own draft, and must not reach the next session. */
  detach(): void {
    if (this.draft) this.queued = [];
    this.cancelTimer?.();
    this.draft = this.destination = this.cancelTimer = undefined;
  }

  private async sendAll(): Promise<void> {
    while (this.destination && this.queued.length > 0) {
      const events = this.queued.slice(0, this.destination.batch);
      await this.destination.api.send("POST", "v1/events", { json: { events } }).catch((error) => {
        if (!(error instanceof KycError && error.isAboutContent)) throw error;
      });
      this.queued = this.queued.filter((event) => !events.includes(event));
      this.save();
    }
  }

  private flushIn(delay: number): void {
    if (!this.destination) return;
    this.cancelTimer ??= this.clock.after(delay, () => {
      this.cancelTimer = undefined;
      void this.flush();
    });
  }

  private save(): void {
    this.draft?.keep("events", jsonBytes(this.queued)).catch(() => undefined);
  }
}
