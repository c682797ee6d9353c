// Whether the log can be trusted, as its last check found.
import { type Child, h } from "../../ui/dom";
import type { LogStatus } from "../api/compliance";
import { count, duration, moment, secondsSince } from "../app/format";
import { t, term } from "../app/texts";
import { glyph } from "../widgets/glyphs";
import { caseLink, code, facts, tag, type Tone } from "../widgets/parts";

/** The package's timer checks every day. */
const staleAfterSeconds = 2 * 86_400;

type Check = NonNullable<LogStatus["last_check"]>;

function findings({ findings, finding_count: total }: Check): Child {
  const items = findings.map(({ check, finding, entry, case: id }) =>
    h(
      "li",
      {},
      h("strong", {}, term("log", check), entry !== undefined && ` · ${t("entry", { index: entry })}`),
      id && [" · ", caseLink(id)],
      h("p", { lang: "en" }, h("bdi", {}, finding)),
    ),
  );
  const rest = total > items.length && h("p", "sub", t("log.more", { count: count(total - items.length) }));
  return items.length > 0 && [h("ul", "findings", items), rest];
}

function parts({ checks }: Check): HTMLElement {
  const looks = {
    pass: ["success", "check"],
    fail: ["danger", "close"],
    review: ["warning", "flag"],
    not_run: ["neutral", "dash"],
  } as const;
  const tags = Object.entries(checks).map(([name, result]) =>
    tag(looks[result][0], glyph(looks[result][1]), `${term("log", name)} · ${term("result", result)}`),
  );
  return h("p", "tags", tags);
}

export function integrityCard(status: LogStatus): HTMLElement {
  const { last_check: check } = status;
  const age = check ? secondsSince(check.at) : 0;
  const state = !check
    ? "unchecked"
    : !check.valid
      ? "altered"
      : age > staleAfterSeconds
        ? "stale"
        : "intact";
  const tone: Tone = state === "intact" ? "success" : state === "altered" ? "danger" : "warning";
  const lead = check
    ? t("log.checked", { time: moment(check.at), age: duration(age), count: count(check.entries) })
    : [t("log.unchecked.lead"), " ", code("vitakyc audit check")];
  return h(
    "section",
    state === "altered" ? "card integrity alarming" : "card integrity",
    h("span", `emblem vk-${tone}`, glyph(state === "intact" ? "shield" : "alert")),
    h(
      "div",
      {},
      h("h2", {}, t(`log.${state}`)),
      h("p", "muted", lead),
      check && [parts(check), findings(check)],
      h("details", {}, h("summary", {}, t("log.key")), code(status.audit_key)),
    ),
    facts([
      [t("log.entries"), count(status.entries)],
      [t("log.sealed"), count(status.sealed_entries)],
      [t("log.last"), status.last_entry_at && moment(status.last_entry_at)],
    ]),
  );
}
