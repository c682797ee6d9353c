// Taking pictures. `Camera` runs the live stream, pictures.ts scales and encodes, and quality.ts and framing.ts
// give hints.
import { h } from "../ui/dom";
import { draw } from "./pictures";
import type { Subject } from "./quality";

/** Width over height of the viewfinder. A photo holds only what the viewfinder showed. */
const shapes = { card: 4 / 3, face: 7 / 8, page: 7 / 8 };

export class Camera {
  readonly video = h("video", { playsinline: true, "aria-hidden": "true", tabindex: -1 });
  private stream?: MediaStream;
  private isStopped = false;

  constructor(private readonly subject: Subject) {}

  /** `absent` also covers a camera that another app holds. */
  async start(): Promise<"ready" | "refused" | "absent"> {
    const isFace = this.subject === "face";
    const size = isFace ? { width: 1280, height: 960 } : { width: 2560, height: 1440 };
    // A stream that the phone has muted still holds the camera.
    this.release();
    try {
      const video = { facingMode: isFace ? "user" : "environment", ...size };
      this.stream = await navigator.mediaDevices.getUserMedia({ video, audio: false });
      // The customer may have moved on while the browser was asking.
      if (this.isStopped) this.stop();
      Object.assign(this.video, { muted: true, srcObject: this.stream });
      await this.video.play().catch(() => undefined);
      return "ready";
    } catch (error) {
      return ["NotAllowedError", "SecurityError"].includes((error as Error).name) ? "refused" : "absent";
    }
  }

  get isLive(): boolean {
    const track = this.stream?.getVideoTracks()[0];
    return track?.readyState === "live" && !track.muted && this.video.readyState >= 2;
  }

  /** Takes a still. It is never mirrored, unlike the preview of a face. */
  frame(longest: number): HTMLCanvasElement {
    return draw(this.video, longest, shapes[this.subject]);
  }

  stop(): void {
    this.isStopped = true;
    this.release();
  }

  private release(): void {
    for (const track of this.stream?.getTracks() ?? []) track.stop();
  }
}
