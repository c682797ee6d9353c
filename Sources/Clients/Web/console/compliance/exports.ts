import { type Child, h } from "../../ui/dom";
import { send } from "../api/http";
import { daysAgo } from "../app/format";
import { t } from "../app/texts";
import { save } from "../app/lifetime";
import { ask } from "../widgets/dialog";
import { checkbox, choices, field, input, FieldError, type Option, text } from "../widgets/fields";
import { banner, toast } from "../widgets/parts";

function askToExport(title: string, body: Child, read: (values: FormData) => object): HTMLFormElement {
  async function act(values: FormData): Promise<void> {
    const reply = await send("POST", "audit/exports", { body: read(values), isLong: true });
    const name = /filename="([^"]+)"/.exec(reply.headers.get("Content-Disposition") ?? "")?.[1];
    save(await reply.blob(), name ?? "vitakyc-export.zip");
    toast(t("export.done"));
  }
  return ask({ title, body: [h("p", "muted", t("export.lead")), body], verb: t("download"), act });
}

export function exportLog(): void {
  const today = daysAgo(0);
  const lastMonthsEnd = daysAgo(Number(today.slice(8)));
  const date = (name: "from" | "to", value: string) =>
    field(t(name), input(name, { type: "date", value, max: today }));
  const dates = h("div", "vk-row", date("from", `${lastMonthsEnd.slice(0, 8)}01`), date("to", lastMonthsEnd));
  const kinds: Option[] = [
    ["period", t("kind.period")],
    ["log", t("kind.log")],
  ];
  const form = askToExport(
    t("export"),
    [choices(t("export.scope"), "kind", "radio", kinds, ["period"]), dates],
    (values) => {
      if (text(values, "kind") === "log") return {};
      const from = text(values, "from");
      const to = text(values, "to");
      if (!from || !to) throw new FieldError(from ? "to" : "from", t("export.date.missing"));
      if (from > to) throw new FieldError("to", t("export.date.reversed"));
      return { from, to };
    },
  );
  form.onchange = () => (dates.hidden = text(new FormData(form), "kind") === "log");
}

export function exportCase(id: string): void {
  const body = [
    banner("warning", "alert", t("export.case.care")),
    checkbox("for_customer", t("export.for_customer")),
  ];
  askToExport(t("export.case"), body, (values) => ({ case: id, for_customer: values.has("for_customer") }));
}
