import { button, type Child, h } from "../../ui/dom";
import type { Purge, PurgedCase } from "../api/compliance";
import { call, get, idempotentPoster, send } from "../api/http";
import { isRefusal } from "../api/refusal";
import { actor, count, moment, product } from "../app/format";
import { t, term } from "../app/texts";
import { isMe } from "../app/user";
import { save } from "../app/lifetime";
import { flagTags } from "../case/flags";
import { ask, attempt, openDialog } from "../widgets/dialog";
import { checkbox, FieldError } from "../widgets/fields";
import { action, banner, card, code, statusTag, tag, toast, typed } from "../widgets/parts";
import { empty, region } from "../widgets/states";
import { type Column, table } from "../widgets/table";

function propose(done: () => unknown): void {
  const post = idempotentPoster();
  async function act(): Promise<void> {
    try {
      await post("purges", {});
      toast(t("purge.propose.done"));
      done();
    } catch (error) {
      if (!isRefusal(error, 409)) throw error;
      openDialog(t("purge.propose"), h("p", {}, t("purge.nothing")));
    }
  }
  ask({
    title: t("purge.propose"),
    body: h("p", {}, t("purge.propose.lead")),
    verb: t("purge.propose"),
    act,
  });
}

function dueCases(cases: PurgedCase[]): HTMLElement {
  const columns: Column<PurgedCase>[] = [
    { title: t("nav.case"), cell: (each) => [code(each.id), h("span", "sub", product(each.product_code))] },
    {
      title: t("status"),
      cell: (each) => [
        statusTag(each.status),
        h("span", "sub", t(each.submitted_at ? "purge.submitted" : "purge.opened", {
          time: moment(each.submitted_at ?? each.opened_at),
        })),
      ],
    },
    {
      title: t("purge.clock"),
      cell: ({ reason, since, due }) => [
        term("clock", reason ?? "none"),
        since && h("span", "sub", t("purge.since", { time: moment(since) })),
        !due && tag("neutral", t("purge.not_due")),
      ],
    },
    { title: t("queue.flags"), cell: (each) => flagTags(each.flags) || t("queue.no_flags") },
  ];
  const attributes = { class: "due scrolls", role: "group", tabindex: 0, "aria-label": t("purge.sessions") };
  return h("div", attributes, table(t("purge.sessions"), columns, cases, "stacked"));
}

async function approve(id: string, done: () => unknown): Promise<void> {
  const { sessions, cases = [] } = await get<Purge>(`purges/${id}`);
  const body = [
    banner("danger", "alert", t("purge.approve.lead", { count: count(sessions.length) })),
    dueCases(cases),
    checkbox("sure", t("purge.sure")),
  ];
  async function act(values: FormData): Promise<void> {
    if (!values.has("sure")) throw new FieldError("sure", t("tick"));
    await call("POST", `purges/${id}/approval`, { body: {}, isLong: true });
    toast(t("purge.approve.done"));
    done();
  }
  ask({ title: t("purge.approve"), body, verb: t("purge.erase"), kind: "grave", isWide: true, act });
}

function nextStep(purge: Purge, done: () => unknown): Child {
  const manifest = async () =>
    save(await (await send("GET", `purges/${purge.id}/manifest`)).blob(), `${purge.id}.json`);
  if (purge.status === "completed")
    return action("download", t("purge.manifest"), () => attempt(t("purge.manifest"), manifest));
  if (isMe(purge.proposed_by)) return h("span", "muted", t("purge.awaits"));
  return button(t(purge.status === "approved" ? "purge.finish" : "purge.approve"), () =>
    attempt(t("purge.approve"), () => approve(purge.id, done)),
  );
}

export function purgesCard(): HTMLElement {
  const reload = (): Promise<void> => purges.reload();
  const signed = (by: string | null, at: string | null) =>
    by && at && h("div", {}, moment(at), h("span", "sub", typed(actor(by))));
  const size = ({ sessions, erased, kept }: Purge) =>
    erased
      ? t("purge.outcome", { erased: count(erased.length), kept: count(kept?.length ?? 0) })
      : count(sessions.length);
  const columns: Column<Purge>[] = [
    {
      title: t("status"),
      cell: ({ id, status }) => [
        tag(status === "completed" ? "success" : "warning", term("purge.is", status)),
        h("span", "sub", code(id)),
      ],
    },
    { title: t("purge.sessions"), cell: size },
    { title: t("purge.proposed"), cell: (purge) => signed(purge.proposed_by, purge.proposed_at) },
    { title: t("purge.approved"), cell: (purge) => signed(purge.approved_by, purge.approved_at) },
    { title: t("actions"), cell: (purge) => h("div", "actions", nextStep(purge, reload)), kind: "number" },
  ];
  const draw = ({ items }: { items: Purge[] }) =>
    items.length > 0
      ? table(t("purges"), columns, items, "stacked")
      : empty("trash", t("purges.none"), h("p", "muted", t("purge.propose.lead")));
  const purges = region(() => get<{ items: Purge[] }>("purges"), draw);
  return card(
    t("purges"),
    purges.element,
    action("trash", t("purge.propose"), () => propose(reload)),
  );
}
