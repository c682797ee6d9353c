import type { Draft } from "./draft";
import type { Events } from "./events";
import type { StepName } from "./model";
import type { Clock } from "./platform";

/** Lets the screens report what the customer does, as the events behind the bank's drop-off figures. */
export class Reporter {
  private readonly startedAt = new Map<StepName, number>();
  private readonly poorCaptures = new Map<string, number>();
  private livenessAttempts = 0;

  constructor(
    private readonly events: Events,
    private readonly clock: Clock,
    private readonly draft: Draft,
    private readonly warn: (code: string) => void,
  ) {}

  /** Once for each visit to a step, however often its screen is drawn. */
  started(step: StepName): void {
    if (this.startedAt.has(step)) return;
    this.startedAt.set(step, this.clock.now());
    const step_index = this.draft.session?.steps.find(({ name }) => name === step)?.index;
    this.events.emit("step.started", { step_name: step, step_index });
  }

  completed(step: StepName): void {
    this.started(step);
    const duration_ms = Math.max(0, this.clock.now() - (this.startedAt.get(step) ?? 0));
    this.startedAt.delete(step);
    this.events.emit("step.completed", { step_name: step, duration_ms });
  }

  error(step: StepName | undefined, code: string, message: string): void {
    this.events.emit("step.error", { step_name: step, error_code: code, message });
  }

  /** `capture` is a step's name, `front` or `back`. */
  poorCapture(capture: string): void {
    const retry_count = this.poorCaptures.get(capture) ?? 0;
    this.poorCaptures.set(capture, retry_count + 1);
    this.events.emit("capture.quality.low", { capture_type: capture, retry_count });
  }

  /** Reports the client's own estimate of liveness, for statistics. Only the appliance's check counts. */
  liveness(isDetected: boolean, score: number): void {
    const attempt = ++this.livenessAttempts;
    this.events.emit(isDetected ? "liveness.detected" : "liveness.failed", { attempt, score });
  }

  /** The camera was lost mid-challenge. The step starts again, with a new challenge. */
  livenessInterrupted(): void {
    this.liveness(false, 0);
    this.error("liveness", "W_LIVENESS_INTERRUPTED", "The app left the foreground.");
    this.warn("W_LIVENESS_INTERRUPTED");
  }
}
