// Charts are boxes that the page lays out, so they follow its direction and width. Each gives its figures as text too.
import { type Child, h } from "../../ui/dom";
import { count, day } from "../app/format";
import { t } from "../app/texts";
import { empty } from "../widgets/states";
import { table } from "../widgets/table";

export type Ink = "main" | "pale" | "good" | "bad" | "amber";

/** Sets the size through the CSSOM, since the page's CSP forbids style attributes. */
export function sized<Box extends HTMLElement>(box: Box, share: number): Box {
  box.style.setProperty("--share", String(share || 0));
  return box;
}

export function bar(whole: number, ...parts: [Ink, number][]): HTMLElement {
  const pieces = parts.map(([ink, value]) => value > 0 && sized(h("span", `ink-${ink}`), value / whole));
  return h("span", { class: "bar", "aria-hidden": "true" }, pieces);
}

export function legend(items: [Ink, string][]): HTMLElement {
  return h(
    "ul",
    "legend",
    items.map(([ink, label]) => h("li", {}, h("span", `ink-${ink}`), label)),
  );
}

export function tile(label: string, value: string, note?: Child): HTMLElement {
  return h("div", "tile", h("p", "muted", label), h("p", "figure", value), h("p", "sub", note));
}

export interface Ranked {
  label: Child;
  value: number;
  note?: string;
  ink?: Ink;
}

export function ranking(rows: Ranked[], none: string): HTMLElement {
  const most = Math.max(0, ...rows.map(({ value }) => value));
  if (most === 0) return empty("check", none);
  const items = rows.map(({ label, value, note, ink = "main" }) =>
    h(
      "li",
      {},
      h("span", {}, label, note && h("span", "sub", note)),
      h("strong", {}, count(value)),
      bar(most, [ink, value]),
    ),
  );
  return h("ul", "ranking", items);
}

export interface Period {
  from: string;
  to: string;
}

const dayLength = 86_400_000;
const maxColumns = 92;

/** Every day of the period, several to a column where there are too many. */
function spans({ from, to }: Period): Period[] {
  const first = Date.parse(from);
  const last = Date.parse(to);
  const width = Math.ceil(((last - first) / dayLength + 1) / maxColumns) * dayLength;
  const date = (time: number) => new Date(Math.min(time, last)).toISOString().slice(0, 10);
  const found: Period[] = [];
  for (let start = first; start <= last; start += width)
    found.push({ from: date(start), to: date(start + width - dayLength) });
  return found;
}

/** The top of the axis: the smallest even, round number that is at least `value`. */
function ceiling(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return (
    [1, 1.2, 1.6, 2, 3, 4, 6, 8].map((step) => step * unit).find((top) => top >= value && top % 2 === 0) ??
    10 * unit
  );
}

type Series<Row> = [ink: Ink, label: string, value: (row: Row) => number];

/** The series are stacked, the first at the bottom. */
export function dayChart<Row extends { day: string }>(
  title: string,
  period: Period,
  rows: Row[],
  series: Series<Row>[],
): Child {
  const columns = spans(period).map(({ from, to }) => {
    const within = rows.filter((row) => row.day >= from && row.day <= to);
    const values = series.map(([, , value]) => within.reduce((sum, row) => sum + value(row), 0));
    const name = from === to ? day(from) : `${day(from)} – ${day(to)}`;
    return { from, name, values, total: values.reduce((sum, value) => sum + value) };
  });
  type Column = (typeof columns)[number];
  const top = ceiling(Math.max(...columns.map(({ total }) => total)));
  const stack = ({ name, values }: Column) => {
    const lines = series.map(([, label], place) => `${label} · ${count(values[place] ?? 0)}`);
    const pieces = series.map(([ink], place) => sized(h("span", `ink-${ink}`), (values[place] ?? 0) / top));
    return h("div", { title: [name, ...lines].join("\n") }, pieces);
  };
  const marks = [...new Set([0, columns.length >> 1, columns.length - 1])];
  const figures = series.map(([, title], place) => ({
    title,
    cell: ({ values }: Column) => count(values[place] ?? 0),
    kind: "number",
  }));
  const data = table(
    title,
    [{ title: t("date"), cell: ({ name }: Column) => name }, ...figures],
    columns.filter(({ total }) => total > 0),
  );
  return [
    legend(series.map(([ink, label]) => [ink, label])),
    h(
      "div",
      { class: "plot", role: "img", "aria-label": title },
      h(
        "div",
        "scale",
        [top, top / 2, 0].map((value) => h("span", {}, count(value))),
      ),
      h("div", "stacks", columns.map(stack)),
      h(
        "div",
        "days",
        marks.map((place) => h("span", {}, day(columns[place]?.from ?? "", false))),
      ),
    ),
    h("details", {}, h("summary", {}, t("chart.figures")), data),
  ];
}
