import { type Attributes, type Child, h } from "../../ui/dom";
import { type Filters } from "../app/router";
import { t } from "../app/texts";
import { glyph } from "./glyphs";
import { newId } from "./parts";

export type Option = [value: string, label: string];

export function field(label: string, control: HTMLElement, hint?: string): HTMLElement {
  control.id = newId();
  control.setAttribute("aria-describedby", `${control.id}-hint ${control.id}-error`);
  return h(
    "div",
    "vk-field",
    h("label", { for: control.id }, label),
    control,
    h("p", { class: "hint", id: `${control.id}-hint` }, hint),
    h("p", { class: "vk-error", id: `${control.id}-error` }),
  );
}

/** The browser is told to remember nothing that is typed. */
export function input(name: string, attributes: Attributes = {}): HTMLInputElement {
  return h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes });
}

export function select(name: string, options: Option[], chosen?: string): HTMLSelectElement {
  const items = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", { name }, items);
}

export function choices(
  legend: string,
  name: string,
  type: string,
  options: Option[],
  chosen: string[] = [],
) {
  const id = newId();
  const boxes = options.map(([value, label]) => {
    const box = h("input", { type, name, value, checked: chosen.includes(value), "aria-describedby": id });
    return h("label", "vk-choice", box, label);
  });
  return h(
    "fieldset",
    "vk-field",
    h("legend", {}, legend),
    h("div", "choices", boxes),
    h("p", { class: "vk-error", id }),
  );
}

export function checkbox(name: string, label: string, attributes: Attributes = {}): HTMLElement {
  const box = h("input", { type: "checkbox", name, ...attributes });
  return h(
    "div",
    "vk-field",
    h("label", "vk-choice", box, label),
    h("p", { class: "vk-error", role: "alert" }),
  );
}

/** A field that is wrong. Thrown while a form is sent, it shows under that field. */
export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

export function showFieldError(form: HTMLFormElement, fieldError?: FieldError): void {
  form.querySelectorAll(".vk-error").forEach((line) => (line.textContent = ""));
  form.querySelectorAll("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
  const control = fieldError && form.querySelector<HTMLElement>(`[name="${fieldError.field}"]`);
  if (!control) return;
  control.setAttribute("aria-invalid", "true");
  control.closest(".vk-field")?.querySelector(".vk-error")?.append(fieldError.message);
  control.focus();
}

export function text(values: FormData, name: string): string {
  return String(values.get(name) ?? "").trim();
}

/** Writes each change into `filters`. On a phone it starts folded, so that the results come first. */
export function filterBar(filters: Filters, changed: () => void, ...fields: Child[]): HTMLElement {
  const inUse = h("span", "count");
  const form = h("form", { class: "filters", onsubmit: (event) => event.preventDefault() }, fields);
  const tally = () => {
    const used = [...new FormData(form).values()].filter(Boolean).length;
    inUse.textContent = used > 0 ? String(used) : "";
  };
  form.onchange = ({ target }) => {
    const { name, value } = target as HTMLInputElement;
    filters[name] = value.trim();
    tally();
    changed();
  };
  tally();
  const wide = matchMedia("(min-width: 48rem)");
  const bar = h(
    "details",
    { class: "filter-bar", open: wide.matches },
    h("summary", {}, glyph("filter"), t("filters"), inUse),
    form,
  );
  wide.onchange = () => (bar.open = wide.matches);
  return bar;
}

export function filter(filters: Filters, name: string, label: string, options: Option[]): HTMLElement {
  const chosen = filters[name];
  // A link can name a value that is no longer offered. Add it, so that an active filter is never invisible.
  const stray: Option[] = chosen && !options.some(([value]) => value === chosen) ? [[chosen, chosen]] : [];
  return field(label, select(name, [["", t("any")], ...options, ...stray], chosen));
}

export function dateFilter(filters: Filters, name: "from" | "to"): HTMLElement {
  return field(
    t(name),
    input(name, { type: "date", value: filters[name], min: "2000-01-01", max: "2999-12-31" }),
  );
}
