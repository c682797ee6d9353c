// Which cases each tab shows, and which one comes next.
import type { Summary } from "../api/cases";
import { get, type Page } from "../api/http";
import { startOfDay } from "../app/format";
import { type Filters, go, href } from "../app/router";
import { hasRole, isMe } from "../app/user";
import { dialogsOpened } from "../widgets/dialog";

export const piles = {
  to_decide: { status: "in_review", awaiting_confirmation: "false" },
  to_confirm: { status: "in_review", awaiting_confirmation: "true" },
  sent_back: { status: "needs_resubmission" },
  needs_attention: { needs_attention: "true" },
  all: {},
};
export type Pile = keyof typeof piles;

/** The queue as it was last shown. A case leads back to it, and on through it. */
let current: Filters = {};
const passed = new Set<string>();

export function enterQueue(filters: Filters): void {
  current = filters;
  passed.clear();
}

export function queueAddress(): string {
  return href("queue", current);
}

export function pileOf({ pile }: Filters): Pile {
  if (pile && Object.keys(piles).includes(pile)) return pile as Pile;
  return hasRole("supervisor") ? "to_confirm" : hasRole("agent") ? "to_decide" : "all";
}

export function listCases(filters: Filters, cursor?: string): Promise<Page<Summary>> {
  const { product_code, risk, status, order, from, to } = filters;
  const pile = pileOf(filters);
  return get("cases", {
    ...{ product_code, risk, status, cursor },
    order: (pile === "all") === !order ? "newest" : "oldest",
    from: from && startOfDay(from),
    to: to && startOfDay(to, 1),
    ...piles[pile],
  });
}

export function colleaguesOn({ working }: Pick<Summary, "working">): string[] {
  return working.map(({ by }) => by).filter((name) => !isMe(name));
}

function isForMe(file: Summary): boolean {
  const isOwn = file.awaiting_confirmation && isMe(file.decided_by);
  // Whoever decided may well be looking at it still, and cannot confirm it.
  const rivals = colleaguesOn(file).filter((name) => !file.awaiting_confirmation || name !== file.decided_by);
  return !passed.has(file.id) && !isOwn && rivals.length === 0;
}

/** Opens the first case that no colleague has open. False if there is none. */
export async function openNext(after?: string): Promise<boolean> {
  const [from, dialogs] = [location.hash, dialogsOpened];
  if (after) passed.add(after);
  let cursor: string | undefined;
  do {
    const page = await listCases(current, cursor);
    const next = page.items.find(isForMe);
    // The person has gone elsewhere meanwhile, or is typing, and their letters would be the next case's shortcuts.
    if (location.hash !== from || dialogsOpened !== dialogs) return true;
    if (next) return (go(href(`case/${next.id}`)), true);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return false;
}
