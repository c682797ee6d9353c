// Loading, empty and failed, the same way on every screen.
import { button, type Child, fill, h } from "../../ui/dom";
import { Refusal } from "../api/refusal";
import { hasText, t } from "../app/texts";
import { visit } from "../app/visit";
import { type Glyph, glyph } from "./glyphs";
import { code, unseen } from "./parts";

export function skeleton(rows = 5): HTMLElement {
  const bars = Array.from({ length: rows }, () => h("span", "bone"));
  return h("div", { class: "skeleton", role: "status" }, unseen(t("loading")), bars);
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
    h("div", { class: "small", dir: "ltr" }, refusal.message, causes.length > 0 && h("ul", {}, causes)),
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

/** Only the latest answer is drawn, and the focus goes back to the control that has the same `data-key`. */
export function region<Data>(
  load: () => Promise<Data>,
  draw: (data: Data) => Child,
  waiting = skeleton(),
): Region {
  const [element, signal] = [h("div", "region", waiting), visit()];
  let [turn, drawn] = [0, ""];

  function replace(content: Child): void {
    const focused = element.contains(document.activeElement) && (document.activeElement as HTMLElement);
    fill(element, content);
    if (!focused) return;
    const same = element.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]`);
    (same ?? document.querySelector("h1"))?.focus({ preventScroll: true });
  }

  async function run(isQuiet: boolean): Promise<void> {
    const mine = ++turn;
    const isLatest = () => mine === turn && !signal.aborted;
    if (!isQuiet) element.setAttribute("aria-busy", "true");
    try {
      const data = await load();
      // With the minute, so that ages keep up.
      const print = JSON.stringify([data, new Date().getMinutes()]);
      if (!isLatest() || (isQuiet && print === drawn)) return;
      replace(draw(data));
      drawn = print;
    } catch (error) {
      if (!isLatest() || (isQuiet && !drawn)) return;
      replace(failure(error, () => run(false)));
      drawn = "";
    } finally {
      if (mine === turn) element.removeAttribute("aria-busy");
    }
  }

  void run(false);
  return { element, reload: () => run(false), refresh: () => run(true) };
}
