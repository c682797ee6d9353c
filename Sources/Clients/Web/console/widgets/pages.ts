import { button, type Child, h } from "../../ui/dom";
import type { Page } from "../api/http";
import { t } from "../app/texts";
import { type Region, region } from "./states";

/** A list that grows by a page at each request. Once it has grown, a refresh leaves it as it is. */
export function paged<Item>(
  fetchPage: (cursor?: string) => Promise<Page<Item>>,
  draw: (page: Page<Item>) => Child,
): Region {
  let shown: (Page<Item> & { hasGrown: boolean }) | undefined;
  let base: typeof shown;

  async function load() {
    const before = base;
    base = undefined;
    const page = await fetchPage(before?.next_cursor ?? undefined);
    return { ...page, items: [...(before?.items ?? []), ...page.items], hasGrown: !!before };
  }

  const list = region(load, (page) => {
    shown = page;
    const grow = () => ((base = page), list.reload());
    const more = button(t(page.items.length > 0 ? "more" : "further"), grow, "secondary");
    more.dataset.key = "more";
    return [draw(page), page.next_cursor && h("div", "more", more)];
  });
  return { ...list, refresh: async () => (shown?.hasGrown ? undefined : list.refresh()) };
}
