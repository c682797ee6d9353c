import { button, type Child, h } from "../../ui/dom";
import type { Purge } from "../api/compliance";
import { call, get, poster, send } from "../api/http";
import { isRefusal } from "../api/refusal";
import { actor, count, moment } from "../app/format";
import { t, term } from "../app/texts";
import { isMe } from "../app/user";
import { save } from "../app/visit";
import { ask, attempt, openDialog } from "../widgets/dialog";
import { checkbox, Mistake } from "../widgets/fields";
import { action, banner, card, code, tag, toast, typed } from "../widgets/parts";
import { empty, region } from "../widgets/states";
import { type Column, table } from "../widgets/table";

function propose(done: () => unknown): void {
  const post = poster();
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

function approve({ id, sessions }: Purge, done: () => unknown): void {
  const attributes = { class: "people scrolls", tabindex: 0, "aria-label": t("purge.sessions") };
  const body = [
    banner("danger", "alert", t("purge.approve.lead", { count: count(sessions.length) })),
    h(
      "ul",
      attributes,
      sessions.map((session) => h("li", {}, code(session))),
    ),
    checkbox("sure", t("purge.sure")),
  ];
  async function act(values: FormData): Promise<void> {
    if (!values.has("sure")) throw new Mistake("sure", t("tick"));
    await call("POST", `purges/${id}/approval`, { body: {}, isLong: true });
    toast(t("purge.approve.done"));
    done();
  }
  ask({ title: t("purge.approve"), body, verb: t("purge.erase"), kind: "grave", act });
}

function nextStep(purge: Purge, done: () => unknown): Child {
  const manifest = async () =>
    save(await (await send("GET", `purges/${purge.id}/manifest`)).blob(), `${purge.id}.json`);
  if (purge.status === "completed")
    return action("download", t("purge.manifest"), () => attempt(t("purge.manifest"), manifest));
  if (isMe(purge.proposed_by)) return h("span", "muted", t("purge.awaits"));
  return button(t(purge.status === "approved" ? "purge.finish" : "purge.approve"), () =>
    approve(purge, done),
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
