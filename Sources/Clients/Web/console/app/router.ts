// The place is in the address's fragment. It holds a case's id and filters, and never anything that was searched for.
import type { Child } from "../../ui/dom";

export interface Place {
  section: string;
  id?: string;
  query: URLSearchParams;
}

export interface Screen {
  /** For the browser's tab and history, so never a customer's name. */
  title: string;
  body: Child;
}

export type Filters = Record<string, string | undefined>;

export function here(): Place {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  const [section = "", id] = path.split("/");
  return { section, id, query: new URLSearchParams(query) };
}

export function withQuery(path: string, filters: Filters = {}): string {
  const given = Object.entries(filters).filter((pair): pair is [string, string] => !!pair[1]);
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function href(path: string, filters?: Filters): string {
  return withQuery(`#/${path}`, filters);
}

export function go(address: string): void {
  if (location.hash === address) redraw();
  else location.hash = address;
}

export function redraw(): void {
  dispatchEvent(new Event("hashchange"));
}

/** Keeps filters through a reload without drawing the screen again, which would move the focus. */
export function keep(filters: Filters): void {
  history.replaceState(null, "", href(here().section, filters));
}

export function filtersFrom(place: Place, ...names: string[]): Filters {
  return Object.fromEntries(names.map((name) => [name, place.query.get(name) ?? undefined]));
}
