import { type Child, h } from "../../ui/dom";
import type { Backlog, Funnel, Group, Regressions } from "../api/figures";
import { get } from "../api/http";
import { count, day, daysAgo, duration, percent, product } from "../app/format";
import { type Filters, filtersFrom, keep, type Place, type Screen } from "../app/router";
import { t, term } from "../app/texts";
import { user } from "../app/user";
import { dateFilter, field, filter, filterBar, type Option, select } from "../widgets/fields";
import { action, card, heading } from "../widgets/parts";
import { empty, region, skeleton } from "../widgets/states";
import { dayChart, type Period, tile } from "./charts";
import { regressionCards } from "./regressions";
import { platformName, splitCard, stepsCard } from "./steps";
import { troubleCards } from "./troubles";
import { backlogCards, decisionsCard } from "./workload";

const periods: Option[] = [
  ["1", "1"],
  ["7", "7"],
  ["", "30"],
  ["90", "90"],
  ["365", "365"],
  ["dates", "dates"],
];

function periodOf({ period, from, to }: Filters): Period {
  if (period === "dates") return { from: from || daysAgo(29), to: to || daysAgo(0) };
  const days = periods.some(([value]) => value && value === period) ? Number(period) : 30;
  return { from: daysAgo(days - 1), to: daysAgo(0) };
}

function tiles(
  { sessions: { started, submitted, cancelled }, decisions }: Funnel,
  { from, to }: Period,
): HTMLElement {
  const { median_seconds: median, p90_seconds: p90 } = decisions;
  const share = (part: number) => t("figure.share", { share: percent(part / (started || 1)) });
  return h(
    "div",
    "tiles",
    tile(t("figure.started"), count(started), from === to ? day(to) : `${day(from, false)} – ${day(to)}`),
    tile(t("figure.submitted"), count(submitted), share(submitted)),
    tile(t("figure.cancelled"), count(cancelled), share(cancelled)),
    tile(
      t("figure.delay"),
      median === null ? "—" : duration(median),
      p90 !== null && t("figure.delay.p90", { time: duration(p90) }),
    ),
  );
}

function figures(funnel: Funnel, period: Period): Child {
  if (funnel.sessions.started === 0) {
    const none = h("div", "card", empty("chart", t("funnel.none"), h("p", "muted", t("funnel.none.lead"))));
    return [tiles(funnel, period), h("div", "halves", none, decisionsCard(funnel, period))];
  }
  const days = dayChart(t("by_day"), period, funnel.by_day, [
    ["main", t("figure.submitted"), ({ submitted }) => submitted],
    ["pale", t("figure.unsubmitted"), ({ started, submitted }) => Math.max(0, started - submitted)],
  ]);
  return [
    tiles(funnel, period),
    stepsCard(funnel),
    h("div", "halves", card(t("by_day"), days), decisionsCard(funnel, period)),
    splitCard(funnel),
    troubleCards(funnel),
  ];
}

/**
 * Adds the platforms and versions in this reply to the filters. None is removed, since a filtered reply lists
 * only some.
 */
function offerMore(bar: HTMLElement, funnel: Funnel): void {
  for (const name of ["platform", "sdk_version", "app_version"] as const) {
    const picker = bar.querySelector(`[name=${name}]`) as HTMLSelectElement;
    for (const value of funnel[`by_${name}`].map((group: Group) => group[name])) {
      if (value && ![...picker.options].some((option) => option.value === value))
        picker.add(new Option(name === "platform" ? platformName(value) : value, value));
    }
  }
}

export function dashboardScreen(place: Place): Screen {
  const filters = filtersFrom(
    place,
    "period",
    "from",
    "to",
    "product_code",
    "platform",
    "sdk_version",
    "app_version",
  );
  const dates = [dateFilter(filters, "from"), dateFilter(filters, "to")];
  const showDates = () => dates.forEach((each) => (each.hidden = filters.period !== "dates"));
  const spans = periods.map(([value, name]): Option => [value, term("period", name)]);
  const bar = filterBar(
    filters,
    () => (keep(filters), showDates(), funnel.reload(), backlog.reload()),
    field(t("period"), select("period", spans, filters.period ?? "")),
    dates,
    filter(
      filters,
      "product_code",
      t("product"),
      user.products.map((code) => [code, product(code)]),
    ),
    filter(
      filters,
      "platform",
      t("split.by_platform"),
      filters.platform ? [[filters.platform, platformName(filters.platform)]] : [],
    ),
    filter(filters, "sdk_version", t("split.by_sdk_version"), []),
    filter(filters, "app_version", t("split.by_app_version"), []),
  );
  showDates();

  const regressions = region(() => get<Regressions>("funnel/regressions"), regressionCards, skeleton(1));
  const funnel = region(
    () => get<Funnel>("funnel", { ...filters, period: undefined, ...periodOf(filters) }),
    (answer) => (offerMore(bar, answer), figures(answer, periodOf(filters))),
    skeleton(8),
  );
  const backlog = region(
    () => get<Backlog>("backlog", { product_code: filters.product_code }),
    backlogCards,
    skeleton(3),
  );
  const refresh = () => Promise.all([regressions, funnel, backlog].map((each) => each.reload()));
  const top = heading(t("nav.dashboard"), t("dashboard.lead"), action("redo", t("case.refresh"), refresh));
  return {
    title: t("nav.dashboard"),
    body: [top, regressions.element, h("div", "card flush", bar), funnel.element, backlog.element],
  };
}
