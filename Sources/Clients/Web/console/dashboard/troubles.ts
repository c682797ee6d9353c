// What went wrong on the customers' phones.
import { h } from "../../ui/dom";
import type { Funnel, Tally } from "../api/figures";
import { count } from "../app/format";
import { hasText, t, term } from "../app/texts";
import { card } from "../widgets/parts";
import { type Ranked, ranking } from "./charts";

const maxRows = 6;

function row(label: string, { sessions, events }: Tally, place?: string | null): Ranked {
  const times = t("trouble.times", { count: count(events) });
  return { label, value: sessions, note: place ? `${place} · ${times}` : times, ink: "amber" };
}

function listCard(name: "errors" | "quality" | "retries", rows: Ranked[]): HTMLElement {
  const sorted = rows.filter(({ value }) => value > 0).sort((one, other) => other.value - one.value);
  const first = sorted.slice(0, maxRows);
  const rest = sorted.slice(maxRows);
  const none = t(`trouble.${name}.none`);
  const more = rest.length > 0 && h("details", {}, h("summary", {}, t("more")), ranking(rest, none));
  return card(t(`trouble.${name}`), [ranking(first, none), more], h("span", "sub", t("trouble.unit")));
}

export function troubleCards({ errors, quality, liveness, retries }: Funnel): HTMLElement {
  const named = (family: string, code: string | null) =>
    code ? term(hasText(`${family}.${code}`) ? family : "step", code) : t("unknown");
  return h(
    "div",
    "thirds",
    listCard(
      "errors",
      errors.map((each) => row(named("fault", each.code), each, each.step && term("step", each.step))),
    ),
    listCard("quality", [
      ...quality.map((each) => row(named("part", each.capture_type), each)),
      row(t("trouble.liveness"), liveness.failed),
    ]),
    listCard(
      "retries",
      retries.map((each) => row(named("endpoint", each.endpoint), each)),
    ),
  );
}
