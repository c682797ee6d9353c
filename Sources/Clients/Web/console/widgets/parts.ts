// The small pieces that every screen is made of.
import { type Attributes, button, type Child, fill, h } from "../../ui/dom";
import { href } from "../app/router";
import { term } from "../app/texts";
import { type Glyph, glyph } from "./glyphs";

export type Tone = "success" | "warning" | "danger" | "info" | "neutral";

let lastId = 0;

export function newId(): string {
  return `part-${++lastId}`;
}

export function heading(title: Child, lead?: Child, ...actions: Child[]): HTMLElement {
  const words = h("div", {}, h("h1", { tabindex: -1 }, title), lead && h("p", "muted", lead));
  return h("header", "heading", words, h("div", "actions", actions));
}

export function card(title: string, body: Child, aside?: Child, attributes: Attributes = {}): HTMLElement {
  const top = h("header", {}, h("h2", {}, title), aside);
  return h("section", { ...attributes, class: `card ${attributes.class ?? ""}` }, top, body);
}

export function action(symbol: Glyph, label: string, run: () => unknown, kind = "secondary") {
  return button([glyph(symbol), h("span", {}, label)], run, kind);
}

export function iconButton(symbol: Glyph, label: string, run: () => unknown): HTMLButtonElement {
  return h(
    "button",
    { type: "button", class: "tool", title: label, "aria-label": label, onclick: run },
    glyph(symbol),
  );
}

export function tag(tone: Tone, ...label: Child[]): HTMLElement {
  return h("span", `tag vk-${tone}`, label);
}

export function banner(tone: Tone, symbol: Glyph, ...content: Child[]): HTMLElement {
  return h("div", `vk-notice vk-${tone}`, glyph(symbol), h("div", {}, content));
}

const statusTones: Record<string, Tone> = {
  approved: "success",
  rejected: "danger",
  needs_resubmission: "warning",
  in_review: "info",
};

export function statusTag(status: string): HTMLElement {
  return tag(statusTones[status] ?? "neutral", term("status", status));
}

const riskTones: Record<string, Tone> = { LOW: "success", HIGH: "warning", PROHIBITED: "danger" };

export function riskTag(level: string): HTMLElement {
  return tag(riskTones[level] ?? "neutral", h("span", "dot"), term("risk", level));
}

/** Text from a customer, a list or a colleague, which keeps its own direction. */
export function typed(text: string | undefined | null): Child {
  return text && h("bdi", {}, text);
}

export function code(text: string): HTMLElement {
  return h("bdi", { class: "code", dir: "ltr" }, text);
}

export function caseLink(id: string): HTMLElement {
  return h("a", { href: href(`case/${encodeURIComponent(id)}`) }, code(id));
}

export function screenReaderText(text: string): HTMLElement {
  return h("span", "unseen", text);
}

/** A fact with no value is left out. */
export function facts(rows: [label: string, value: Child][]): HTMLElement {
  const shown = rows.map(([label, value]) => value && h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return h("dl", "facts", shown);
}

/**
 * Shows a brief confirmation. Its live region is part of the shell, since screen readers ignore one that is
 * added together with its text.
 */
export function toast(...content: Child[]): void {
  const region = document.querySelector(".toasts");
  const note = h("div", "toast", glyph("check"), h("span", {}, content));
  if (region) fill(region, note);
  setTimeout(() => note.remove(), 5000);
}
