import type { Onboarding, StepName } from "../core";
import { button, type Child, fill, h, setText } from "../ui/dom";
import { icon, type IconName } from "../ui/icons";
import { direction, displayName } from "../ui/language";
import { applyColor } from "../ui/theme";
import type { Brand } from "./brand";
import { stepsInOrder } from "./order";

export interface View {
  /** Shown as `data-screen`, for a bank's own styles and tests. */
  name: string;
  title: string;
  lead?: string;
  /** Centres the screen under a large symbol. */
  emblem?: [IconName | "spinner", "brand" | "success" | "warning"];
  step?: StepName | "review";
  body?: Child;
  actions?: Child;
  back?: () => void;
}

export interface Controls {
  flow?: Onboarding;
  changeLanguage(locale: string): void;
  /** Absent where there is nothing to leave. */
  leave?: () => void;
}

/** What surrounds every screen: the bank's header, the progress, and the state of the network. */
export class Shell {
  private readonly header = h("header", "vk-header");
  private readonly logo = h("img", { alt: "", hidden: true });
  private readonly status = h("span", { role: "status" });
  private readonly retry = h("span");
  private readonly banner = h("div", "vk-banner", icon("offline"), this.status, this.retry);
  private readonly main: HTMLElement;
  readonly root: HTMLElement;

  /** `ownsPage` is false inside a bank's own page, whose title and landmarks are not ours. */
  constructor(
    private readonly brand: Brand,
    private readonly ownsPage: boolean,
  ) {
    if (ownsPage) document.body.style.margin = "0";
    this.main = h(ownsPage ? "main" : "div", "vk-main");
    this.root = h(
      "div",
      ownsPage ? "vk vk-page" : "vk",
      h("div", "vk-sheet", this.header, this.banner, this.main),
    );
  }

  draw(view: View, controls: Controls): void {
    const { brand, root } = this;
    const { t } = brand;
    for (const element of this.ownsPage ? [root, document.documentElement] : [root]) {
      Object.assign(element, { lang: brand.locale, dir: direction(brand.locale) });
    }
    if (this.ownsPage) document.title = [view.title, brand.name].filter(Boolean).join(" · ");
    applyColor(root, brand.theme.primary_color);
    root.dataset.screen = view.name;

    const leave = controls.leave && button(icon("close"), controls.leave, "round");
    leave?.setAttribute("aria-label", t("leave"));
    fill(this.header, this.logo, h("span", "vk-bank", brand.name), this.languages(controls), leave);
    fill(
      this.retry,
      button(t("retry"), () => controls.flow?.api.wake(), "link"),
    );

    const title = h("h1", { tabindex: -1 }, view.title);
    const [symbol, tone] = view.emblem ?? [];
    this.main.classList.toggle("vk-centred", !!symbol);
    fill(
      this.main,
      view.step && controls.flow && this.progress(view, controls.flow),
      symbol &&
        h("div", `vk-emblem vk-${tone}`, symbol === "spinner" ? h("span", "vk-spinner") : icon(symbol)),
      title,
      view.lead && h("p", "vk-lead", view.lead),
      view.body,
      h("div", "vk-actions", view.actions),
    );
    this.update(controls.flow);
    // A screen reader then starts from the new title.
    title.focus({ preventScroll: true });
    if (root.getBoundingClientRect().top < 0) root.scrollIntoView();
  }

  update(flow?: Onboarding): void {
    const isOffline = !!flow?.isOffline && !flow.result && !flow.failure;
    this.banner.classList.toggle("vk-shown", isOffline);
    setText(this.status, isOffline ? this.brand.t("offline.banner") : "");
    if (this.brand.logo && this.logo.hidden)
      Object.assign(this.logo, { src: this.brand.logo, hidden: false });
  }

  private languages(controls: Controls): Child {
    const { locales, locale, t } = this.brand;
    const options = locales.map((each) => {
      const name =
        { fr: "Français", ar: "العربية", en: "English" }[each] ?? displayName("language", each, each);
      return h("option", { value: each, lang: each, selected: each === locale }, name);
    });
    const select = h("select", { "aria-label": t("language") }, options);
    select.onchange = () => controls.changeLanguage(select.value);
    return locales.length > 1 && h("span", "vk-language", icon("globe"), select);
  }

  private progress(view: View, flow: Onboarding): Child {
    const { t } = this.brand;
    const steps = [...stepsInOrder(flow).filter((name) => flow.draft.state(name) !== "skipped"), "review"];
    const position = steps.indexOf(view.step ?? "") + 1;
    const marks = steps.map((_, index) => h("span", index < position ? "vk-done" : ""));
    return h(
      "div",
      "vk-progress",
      h("div", { class: "vk-marks", "aria-hidden": "true" }, marks),
      h("span", {}, t("progress", { position, count: steps.length })),
      view.back && button([icon("back"), t("back")], view.back, "link"),
    );
  }
}
