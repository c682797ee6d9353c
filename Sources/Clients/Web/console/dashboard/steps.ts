// Where customers give up: at each step, and then for each platform, product or release.
import { type Child, fill, h } from "../../ui/dom";
import type { Funnel, Group, StepCount } from "../api/figures";
import { count, duration, percent, product } from "../app/format";
import { t, term } from "../app/texts";
import { card, typed } from "../widgets/parts";
import { empty } from "../widgets/states";
import { type Column, table } from "../widgets/table";
import { bar, legend, sized } from "./charts";

type Step = Funnel["steps"][number];

/** With fewer sessions than this, a rate means little, so it is shown without colour. */
const minSessionsToColour = 20;

function givenUp({ dropped, under_way }: StepCount): number {
  return dropped - under_way;
}

function dropRate(step: StepCount): number {
  return givenUp(step) / (step.started || 1);
}

function usedSteps({ steps }: Funnel): Step[] {
  return steps.filter(({ started, completed }) => started + completed > 0);
}

export function stepsCard(funnel: Funnel): HTMLElement {
  const steps = usedSteps(funnel);
  if (steps.length === 0) return card(t("funnel"), empty("chart", t("funnel.none")));
  const most = Math.max(...steps.map(({ started }) => started));
  const worst = Math.max(...steps.map(dropRate));
  const time = (ms: number | null) => (ms === null ? "—" : duration(ms / 1000));
  const rate = (step: Step) =>
    h("span", worst > 0 && dropRate(step) === worst ? "strong is-danger" : "strong", percent(dropRate(step)));
  const shares = (step: Step) =>
    bar(most, ["main", step.started - step.dropped], ["pale", step.under_way], ["bad", givenUp(step)]);
  const columns: Column<Step>[] = [
    {
      title: t("step"),
      cell: (step) => h("span", "step-bar", h("span", {}, term("step", step.name)), shares(step)),
    },
    { title: t("funnel.started"), cell: ({ started }) => count(started), kind: "number" },
    { title: t("funnel.dropped"), cell: rate, kind: "number" },
    { title: t("funnel.median"), cell: ({ median_ms }) => time(median_ms), kind: "number" },
    { title: t("funnel.p90"), cell: ({ p90_ms }) => time(p90_ms), kind: "number" },
  ];
  const key = legend([
    ["main", t("funnel.completed")],
    ["pale", t("funnel.under_way")],
    ["bad", t("funnel.given_up")],
  ]);
  return card(t("funnel"), table(t("funnel"), columns, steps, "funnel"), key);
}

export function platformName(code?: string | null): string {
  return code ? term("platform", code) : t("unknown");
}

const splits = {
  by_platform: (group: Group) => platformName(group.platform),
  by_product: (group: Group) => product(group.product_code ?? ""),
  by_sdk_version: (group: Group) => `${platformName(group.platform)} ${group.sdk_version ?? "?"}`,
  by_app_version: (group: Group) => `${platformName(group.platform)} ${group.app_version}`,
};
type Split = keyof typeof splits;

/** Kept through a change of filters. */
let chosen: Split = "by_platform";

function heat(group: Group, name: string): Child {
  const step = group.steps.find((each) => each.name === name);
  if (!step?.started) return "—";
  const cell = h(
    "span",
    {
      class: step.started < minSessionsToColour ? "heat muted" : "heat",
      title: `${count(givenUp(step))} / ${count(step.started)}`,
    },
    percent(dropRate(step)),
  );
  return sized(cell, step.started < minSessionsToColour ? 0 : Math.min(1, 2.5 * dropRate(step)));
}

export function splitCard(funnel: Funnel): HTMLElement {
  const body = h("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": t("split") });
  const names = Object.keys(splits) as Split[];
  const pills = names.map((name) =>
    h("button", { type: "button", onclick: () => show(name) }, t(`split.${name}`)),
  );

  function show(split: Split): void {
    chosen = split;
    pills.forEach((pill, place) => pill.setAttribute("aria-pressed", String(names[place] === split)));
    const columns: Column<Group>[] = [
      { title: t(`split.${split}`), cell: (group) => typed(splits[split](group)) },
      { title: t("figure.started"), cell: ({ started }) => count(started), kind: "number" },
      {
        title: t("figure.submitted"),
        cell: (group) => percent(group.submitted / (group.started || 1)),
        kind: "number",
      },
      ...usedSteps(funnel).map(({ name }) => ({
        title: term("step", name),
        cell: (group: Group) => heat(group, name),
        kind: "middle",
      })),
    ];
    fill(
      body,
      funnel[split].length > 0
        ? table(t("split"), columns, funnel[split], "heatmap")
        : empty("chart", t("split.none")),
    );
  }
  show(chosen);
  return card(
    t("split"),
    [body, h("p", "sub", t("split.small", { count: minSessionsToColour }))],
    h("div", "pills", pills),
  );
}
