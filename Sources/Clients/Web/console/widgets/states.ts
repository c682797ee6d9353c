// Loading, empty and failed, the same way on every screen.
import { button, type Child, fill, h } from "../../ui/dom";
import { Refusal } from "../api/refusal";
import { hasText, t } from "../app/texts";
import { screenSignal } from "../app/lifetime";
import { type Glyph, glyph } from "./glyphs";
import { code, screenReaderText } from "./parts";

export function skeleton(rows = 5): HTMLElement {
  const bars = Array.from({ length: rows }, () => h("span", "bone"));
  return h("div", { class: "skeleton", role: "status" }, screenReaderText(t("loading")), bars);
}

export function empty(symbol: Glyph, title: string, ...more: Child[]): HTMLElement {
  return h("div", "state", h("span", "emblem vk-neutral", glyph(symbol)), h("p", "strong", title), more);
}

/** The cause in the reader's language, then the appliance's own words and the id that finds them in its journal. */
export function explanation(error: unknown): Child {
  const refusal = error instanceof Refusal ? error : new Refusal({ code: "E_PAGE", detail: String(error) });
  const key = `error.${refusal.code}`;
  const causes = refusal.fields
    .filter(({ reason }, _, all) => all.length > 1 || !refusal.message.includes(reason))
    .map(({ field, reason }) => h("li", {}, field === "body" ? reason : `${field}: ${reason}`));
  return [
    h("p", "strong", t(hasText(key) ? key : "error.other")),
    h("div", { class: "small", dir: "auto" }, refusal.message, causes.length > 0 && h("ul", {}, causes)),
    refusal.requestId && h("p", "small", t("error.request"), " ", code(refusal.requestId)),
  ];
}

export function failure(error: unknown, retry: () => unknown): HTMLElement {
  const isOffline = error instanceof Refusal && error.code === "E_NETWORK";
  const emblem = h("span", "emblem vk-danger", glyph(isOffline ? "offline" : "alert"));
  const again = button(t("retry"), retry, "secondary");
  return h("div", { class: "state failed", role: "alert" }, emblem, explanation(error), again);
}

export interface Region {
  element: HTMLElement;
  /** Dims what is there until the answer comes. */
  reload(): Promise<void>;
  /** Changes nothing on the screen unless the answer has changed, or has failed. */
  refresh(): Promise<void>;
}

/**
 * A part of a screen that loads its own data. Only the latest reply is drawn, and the focus returns to the
 * control with the same `data-key`.
 */
export function region<Data>(
  load: () => Promise<Data>,
  draw: (data: Data) => Child,
  waiting = skeleton(),
): Region {
  const element = h("div", "region", waiting);
  const signal = screenSignal();
  let latestRequest = 0;
  let drawn = "";

  function replace(content: Child): void {
    const focused = element.contains(document.activeElement) && (document.activeElement as HTMLElement);
    fill(element, content);
    if (!focused) return;
    const same = element.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
    (same ?? document.querySelector("h1"))?.focus({ preventScroll: true });
  }

  async function run(mode: "reload" | "refresh"): Promise<void> {
    const isQuiet = mode === "refresh";
    const request = ++latestRequest;
    const isLatest = () => request === latestRequest && !signal.aborted;
    if (!isQuiet) element.setAttribute("aria-busy", "true");
    try {
      const data = await load();
      // The minute is included, so that the displayed ages are redrawn even when the data is the same.
      const snapshot = JSON.stringify([data, new Date().getMinutes()]);
      if (!isLatest() || (isQuiet && snapshot === drawn)) return;
      replace(draw(data));
      drawn = snapshot;
    } catch (error) {
      if (!isLatest() || (isQuiet && !drawn)) return;
      replace(failure(error, () => run("reload")));
      drawn = "";
    } finally {
      if (request === latestRequest) element.removeAttribute("aria-busy");
    }
  }

  void run("reload");
  return { element, reload: () => run("reload"), refresh: () => run("refresh") };
}
