import { type Child, h } from "../../ui/dom";

export interface Column<Row> {
  title: string;
  cell(row: Row): Child;
  /** A class for its cells; `number` aligns them to the end. */
  kind?: string;
}

/** On a phone, a `stacked` table turns each row into a block. The roles keep it a table for a screen reader. */
export function table<Row>(caption: string, columns: Column<Row>[], rows: Row[], kind = ""): HTMLElement {
  const heads = columns.map(({ title, kind }) =>
    h("th", { scope: "col", role: "columnheader", class: kind }, title),
  );
  const line = (row: Row) =>
    columns.map(({ title, cell, kind }, place) =>
      place === 0
        ? h("th", { scope: "row", role: "rowheader", class: kind }, cell(row))
        : h("td", { role: "cell", class: kind, "data-title": title }, cell(row)),
    );
  return h(
    "table",
    { class: kind, role: "table" },
    h("caption", "unseen", caption),
    h("thead", {}, h("tr", { role: "row" }, heads)),
    h(
      "tbody",
      {},
      rows.map((row) => h("tr", { role: "row" }, line(row))),
    ),
  );
}
