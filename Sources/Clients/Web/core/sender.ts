import type { Api } from "./api";
import type { Draft, Job } from "./draft";
import { asKycError, KycError } from "./errors";
import type { BankConfig, Fields, Session, StepName } from "./model";
import { upload } from "./uploads";

export interface SenderListener {
  sessionOpened(): void;
  changed(): void;
  refused(step: StepName, error: KycError): void;
  halted(error: KycError): void;
}

/** Sends the draft to the appliance in the background, one step at a time and in the product's order. */
export class Sender {
  /** The body that opens or resumes the session, for as long as it is still to be sent. */
  openRequest?: Fields;
  private running?: Promise<void>;

  constructor(
    private readonly api: Api,
    private readonly draft: Draft,
    private readonly path: string,
    private readonly listener: SenderListener,
  ) {}

  /** Resolves once nothing more can be sent. After a rejection, what waits is still in the draft. */
  run(): Promise<void> {
    if (!this.running) {
      this.running = this.sendAll();
      this.running.catch((error) => this.listener.halted(asKycError(error)));
    }
    return this.running;
  }

  private async sendAll(): Promise<void> {
    try {
      // Yield once, so that `run` has set `running` before the `finally` below clears it.
      await Promise.resolve();
      for (let job = this.next(); this.openRequest || job; job = this.next()) {
        await (this.openRequest ? this.openSession(this.openRequest) : job && this.sendStep(job));
        this.listener.changed();
      }
    } finally {
      this.running = undefined;
    }
  }

  /** Nothing leaves the phone before consent, nor after the session has ended. */
  private next(): Job | undefined {
    return isDraft(this.draft.session) && this.draft.state("consent") !== "pending"
      ? this.draft.outbox[0]
      : undefined;
  }

  private async openSession(json: Fields): Promise<void> {
    const { api, draft } = this;
    const [config, session] = await api.retrying("sessions", () =>
      Promise.all([
        api.json<BankConfig>("GET", "v1/config", { isPublic: true }),
        api.json<Session>("PUT", this.path, { json }),
      ]),
    );
    draft.config = config;
    draft.session = session;
    if (this.openRequest === json) this.openRequest = undefined;
    await draft.save();
    this.listener.sessionOpened();
  }

  private async sendStep(job: Job): Promise<void> {
    const { api, draft } = this;
    const isWanted = () => draft.outbox.includes(job);
    try {
      const json = { ...job.body };
      for (const file of job.files) {
        const bytes = await draft.kept(file.key);
        if (!isWanted()) return;
        if (!bytes) throw new KycError("E_NOT_FOUND", "The phone no longer holds this capture.", 404);
        const progressed = this.listener.changed;
        await upload(api, file, bytes, { isWanted, created: () => draft.save(), progressed });
        json[file.field] =
          file.field === "frames" ? [...((json.frames as string[]) ?? []), file.upload] : file.upload;
      }
      const path = `${this.path}/steps/${job.step}`;
      await api.retrying("steps", async () => {
        if (isWanted()) draft.session = await api.json<Session>("PUT", path, { json });
      });
    } catch (error) {
      if (!(error instanceof KycError && error.isAboutContent)) throw error;
      // The cause may be a new consent text, or a session that was ended elsewhere.
      draft.session = await api.retrying("sessions", () => api.json<Session>("GET", this.path));
      if (isWanted()) this.listener.refused(job.step, error);
    }
    await draft.remove(job);
  }
}

export function isDraft(session?: Session): boolean {
  return session?.status === "in_progress" || session?.status === "needs_resubmission";
}
