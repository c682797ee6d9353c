import { button, type Child, h } from "../../ui/dom";
import type { Retention } from "../api/compliance";
import { call, get, type Page } from "../api/http";
import { isRefusal } from "../api/refusal";
import { moment } from "../app/format";
import { t, term } from "../app/texts";
import { ask } from "../widgets/dialog";
import { field, input, FieldError, text } from "../widgets/fields";
import { paged } from "../widgets/pages";
import { action, card, caseLink, code, statusTag, toast } from "../widgets/parts";
import { empty } from "../widgets/states";
import { type Column, table } from "../widgets/table";

/** Opens the form that places or releases a legal hold. With no `id`, the form asks for the case. */
export function changeHold(id: string | undefined, change: "place" | "release", done: () => unknown): void {
  const verb = `hold.${change}` as const;
  const which = id
    ? h("p", {}, code(id))
    : field(t("case.id"), input("id", { dir: "ltr", autocapitalize: "none" }));
  async function act(values: FormData): Promise<void> {
    const session = id ?? text(values, "id");
    if (!/^[\w-]{1,64}$/.test(session)) throw new FieldError("id", t("hold.unknown"));
    await call(change === "place" ? "PUT" : "DELETE", `sessions/${session}/hold`).catch((error) => {
      throw !id && isRefusal(error, 404) ? new FieldError("id", t("hold.unknown")) : error;
    });
    toast(t(`${verb}.done`));
    done();
  }
  ask({ title: t(verb), body: [h("p", "muted", t(`${verb}.lead`)), which], verb: t(verb), act });
}

export function holdsCard(): HTMLElement {
  const reload = (): Promise<void> => holds.reload();
  const columns: Column<Retention>[] = [
    { title: t("nav.case"), cell: ({ id }) => caseLink(id) },
    { title: t("status"), cell: ({ status }) => statusTag(status) },
    { title: t("hold.since"), cell: ({ held_since }) => held_since && moment(held_since) },
    { title: t("hold.clock"), cell: ({ reason }) => term("clock", reason ?? "none") },
    {
      title: t("actions"),
      cell: ({ id }) =>
        h(
          "div",
          "actions",
          button(t("hold.release"), () => changeHold(id, "release", reload), "secondary"),
        ),
      kind: "number",
    },
  ];
  const draw = ({ items }: Page<Retention>): Child =>
    items.length > 0
      ? table(t("holds"), columns, items, "stacked")
      : empty("lock", t("holds.none"), h("p", "muted", t("hold.place.lead")));
  const holds = paged<Retention>((cursor) => get("holds", { cursor }), draw);
  return card(
    t("holds"),
    holds.element,
    action("lock", t("hold.place"), () => changeHold(undefined, "place", reload)),
  );
}
