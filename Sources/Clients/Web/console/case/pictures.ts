// Getting a case's files in a form that a browser shows. A PDF is only ever shown as the worker's picture of a page.
import type { Case, Evidence } from "../api/cases";
import { send } from "../api/http";
import { isRefusal, Refusal } from "../api/refusal";
import { blobAddress, save, screenSignal } from "../app/lifetime";

export interface Picture {
  /** An upload's id, or `chip`. */
  name: string;
  label: string;
  file?: Evidence;
  /** Only the CIN that the checks found in it, seen from straight above. */
  isStraightened?: boolean;
}

export interface Rendition {
  address: string;
  pages: number;
}

const shownByBrowsers = ["image/jpeg", "image/png", "image/webp"];

export class PictureCache {
  /** Each read is audited, so a picture is fetched only once for each screen. */
  private readonly known = new Map<string, Promise<Rendition>>();
  private readonly screen = screenSignal();

  constructor(private readonly file: Case) {}

  rendition(picture: Picture, page = 1): Promise<Rendition> {
    const key = `${picture.name} ${page} ${picture.isStraightened}`;
    const rendition = this.known.get(key) ?? this.fetch(picture, page);
    this.known.set(key, rendition);
    rendition.catch(() => this.known.delete(key));
    return rendition;
  }

  async download({ id, media_type }: Evidence): Promise<void> {
    const extension = media_type.replace(/.*\//, "").replace("jpeg", "jpg");
    save(await (await this.original(id)).blob(), `${this.file.id}-${id}.${extension}`);
  }

  private original(id: string): Promise<Response> {
    return send("GET", `cases/${this.file.id}/evidence/${id}`);
  }

  private async fetch({ name, file, isStraightened }: Picture, page: number): Promise<Rendition> {
    const asUploaded = async (type: string) => this.decode(await this.original(name), type);
    const converted = async () => {
      const query = isStraightened ? { card: "true", side: "1280" } : { page: String(page), side: "3072" };
      return this.decode(
        await send("GET", `cases/${this.file.id}/pictures/${name}`, { query }),
        "image/jpeg",
      );
    };
    if (file && shownByBrowsers.includes(file.media_type))
      return asUploaded(file.media_type).catch((error) =>
        isRefusal(error, 422) ? converted().catch(() => Promise.reject(error)) : Promise.reject(error),
      );
    // Safari shows HEIC by itself.
    return converted().catch((error) =>
      file?.media_type === "image/heic" && isRefusal(error, 501, 503)
        ? asUploaded(file.media_type).catch(() => Promise.reject(error))
        : Promise.reject(error),
    );
  }

  /**
   * The blob gets a picture type that we chose, never the reply's, so that its address cannot open as a
   * document.
   */
  private async decode(reply: Response, type: string): Promise<Rendition> {
    const bytes = await reply.arrayBuffer().catch(() => undefined);
    if (!bytes || this.screen.aborted) throw new Refusal({ code: "E_NETWORK" });
    const address = blobAddress(new Blob([bytes], { type }));
    await new Promise((onload, reject) => {
      const onerror = () => reject(new Refusal({ code: "E_UNREADABLE_PICTURE" }, 422));
      Object.assign(new Image(), { onload, onerror, src: address });
    });
    return { address, pages: Number(reply.headers.get("X-Page-Count") ?? 1) };
  }
}
