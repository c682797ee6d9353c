// The staff's side of the figures: what was decided, and what waits.
import { type Child, h } from "../../ui/dom";
import type { Backlog, Funnel } from "../api/figures";
import { amount, count, duration, secondsSince } from "../app/format";
import { href } from "../app/router";
import { t, term } from "../app/texts";
import { card } from "../widgets/parts";
import { empty } from "../widgets/states";
import { dayChart, type Ink, type Period, ranking } from "./charts";

export function decisionsCard({ decisions }: Funnel, period: Period): HTMLElement {
  if (decisions.by_day.length === 0) return card(t("decisions"), empty("inbox", t("decisions.none")));
  const named = (name: "approved" | "sent_back" | "rejected") =>
    `${t(`decisions.${name}`)} (${count(decisions[name])})`;
  return card(
    t("decisions"),
    dayChart(t("decisions"), period, decisions.by_day, [
      ["good", named("approved"), (day) => day.approved],
      ["amber", named("sent_back"), (day) => day.sent_back],
      ["bad", named("rejected"), (day) => day.rejected],
    ]),
  );
}

const riskInks: Record<string, Ink> = { LOW: "good", STANDARD: "main", HIGH: "amber", PROHIBITED: "bad" };

export function backlogCards(backlog: Backlog): Child {
  const piles = (["to_decide", "to_confirm", "sent_back", "checking"] as const).map((pile) => {
    const { count: value, oldest } = backlog[pile];
    const name = t(`pile.${pile}`);
    const label = pile === "checking" ? name : h("a", { href: href("queue", { pile }) }, name);
    return {
      label,
      value,
      note: oldest ? t("backlog.oldest", { age: duration(secondsSince(oldest)) }) : undefined,
    };
  });
  const hours = (value?: number | null) => amount(value ?? 0, "hour");
  const ages = backlog.by_age.map(({ under_hours: under, count: value }, place) => {
    const from = hours(backlog.by_age[place - 1]?.under_hours);
    const to = hours(under);
    const label = t(place === 0 ? "backlog.under" : under ? "backlog.between" : "backlog.over", { from, to });
    return { label, value, ink: (under && under <= 24 ? "main" : "bad") as Ink };
  });
  const risks = Object.entries(riskInks).map(([level, ink]) => ({
    label: term("risk", level),
    value: backlog.by_risk[level] ?? 0,
    ink,
  }));
  const none = t("queue.nobody");
  return h(
    "div",
    "thirds",
    card(t("backlog"), ranking(piles, none)),
    card(t("backlog.by_age"), ranking(ages, none)),
    card(t("backlog.by_risk"), ranking(risks, none)),
  );
}
