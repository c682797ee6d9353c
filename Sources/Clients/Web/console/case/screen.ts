import { button, type Child, fill, h } from "../../ui/dom";
import type { Case, CustomerReason } from "../api/cases";
import { get } from "../api/http";
import { duration, moment, product, secondsSince } from "../app/format";
import { go, href, type Place, redraw, type Screen } from "../app/router";
import { withKey } from "../app/shortcuts";
import { languages, type Locale, t, term } from "../app/texts";
import { hasRole, isMe } from "../app/user";
import { exportCase } from "../compliance/exports";
import { changeHold } from "../compliance/holds";
import { openNext, queueAddress } from "../queue/tabs";
import { stateTags } from "../queue/rows";
import { attempt } from "../widgets/dialog";
import { glyph } from "../widgets/glyphs";
import { action, card, code, facts, toast, typed } from "../widgets/parts";
import { region } from "../widgets/states";
import { readingCard } from "./card";
import { checksCard } from "./checks";
import { acknowledge, answer, decide } from "./decisions";
import { evidenceCard } from "./evidence";
import { identityCard } from "./identity";
import { hitsCard, linksCard } from "./matches";
import { notices } from "./notices";
import { timelineCard } from "./timeline";

function decisionButtons(file: Case, reasons: CustomerReason[]): Child {
  const note = (text: string) => h("p", "muted", text);
  if (file.status === "submitted") return action("redo", t("case.refresh"), redraw);
  if (file.needs_attention && hasRole("supervisor", "compliance"))
    return action("check", t("verb.acknowledge"), () => acknowledge(file), "primary");
  if (file.status !== "in_review" || !hasRole("agent", "supervisor")) return undefined;
  if (!file.awaiting_confirmation)
    return [
      withKey(
        "s",
        action("undo", t("verb.resubmit"), () => decide(file, "resubmit", reasons)),
      ),
      withKey(
        "r",
        action("close", t("verb.reject"), () => decide(file, "reject", reasons), "destructive"),
      ),
      withKey(
        "a",
        action("check", t("verb.approve"), () => decide(file, "approve", reasons), "primary"),
      ),
    ];
  if (isMe(file.decided_by)) return note(t("case.own_decision"));
  if (!hasRole("supervisor")) return note(t("case.awaits"));
  return [
    withKey(
      "d",
      action("undo", t("verb.decline"), () => answer(file, "decline")),
    ),
    withKey(
      "c",
      action("check", t("verb.confirm"), () => answer(file, "confirm"), "primary"),
    ),
  ];
}

function aboutCard(file: Case): HTMLElement {
  const { platform, os_version } = file.device;
  const tools = hasRole("compliance") && [
    action("lock", t(file.held ? "hold.release" : "hold.place"), () =>
      changeHold(file.id, file.held ? "release" : "place", redraw),
    ),
    file.status !== "erased" && action("download", t("export.case"), () => exportCase(file.id)),
    h(
      "a",
      { class: "vk-button vk-secondary", href: href("audit", { session: file.id }) },
      glyph("shield"),
      t("case.in_log"),
    ),
  ];
  const rows = facts([
    [t("case.submitted_at"), moment(file.submitted_at)],
    [t("case.customer"), typed(file.sub)],
    [t("language"), languages[file.locale as Locale] ?? file.locale],
    [t("check.device"), platform && typed(`${term("platform", platform)} ${os_version ?? ""}`)],
  ]);
  return card(t("case.about"), [rows, tools && h("div", "vk-stack", tools)]);
}

export function caseScreen({ id = "" }: Place): Screen {
  const title = h("h1", { tabindex: -1 }, t("nav.case"));
  const about = h("p", "muted", code(id));
  const tags = h("span", "tags");
  const bar = h("div", "decide");
  const back = h(
    "a",
    { class: "tool", href: queueAddress(), "aria-label": t("case.back"), title: t("case.back") },
    glyph("back"),
  );
  const skip = () =>
    attempt(
      t("queue.next"),
      async () => (await openNext(id)) || (toast(t("queue.none_free")), go(queueAddress())),
    );
  const next = withKey("n", button([h("span", {}, t("queue.next")), glyph("skip")], skip, "link"));

  function draw([file, { items: reasons }]: [Case, { items: CustomerReason[] }]): Child {
    if (file.identity) fill(title, typed(`${file.identity.given_name} ${file.identity.family_name}`));
    fill(
      about,
      product(file.product_code),
      " · ",
      t("case.age", { age: duration(secondsSince(file.submitted_at)) }),
      " · ",
      code(id),
    );
    fill(tags, stateTags(file));
    fill(bar, decisionButtons(file, reasons));
    const main = h(
      "div",
      "column",
      file.status !== "erased" && evidenceCard(file),
      readingCard(file),
      hitsCard(file),
      identityCard(file),
      linksCard(file),
    );
    const side = h("div", "column", checksCard(file), timelineCard(file), aboutCard(file));
    return [notices(file, reasons), h("div", "case-grid", main, side)];
  }

  const load = () =>
    Promise.all([
      get<Case>(`cases/${encodeURIComponent(id)}`),
      get<{ items: CustomerReason[] }>("customer-reasons"),
    ]);
  const top = h(
    "header",
    "case-top",
    withKey("q", back),
    h("div", "case-name", h("div", {}, title, tags), about),
    next,
  );
  return { title: `${t("nav.case")} ${id}`, body: [top, region(load, draw).element, bar] };
}
