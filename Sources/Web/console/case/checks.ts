import { type Child, h } from "../../ui/dom";
import { type Case, type Check, isFlagged, type Result, type Risk } from "../api/cases";
import { moment } from "../app/format";
import { locale, t, term } from "../app/texts";
import ar from "../locales/findings.ar.json";
import en from "../locales/findings.en.json";
import { type Glyph, glyph } from "../widgets/glyphs";
import { card, facts, riskTag, type Tone } from "../widgets/parts";
import { empty } from "../widgets/states";

const findings: Record<string, Record<string, string>> = { ar, en };

/** The gravest first. */
const looks: Record<Result, [Tone, Glyph]> = {
  fail: ["danger", "close"],
  review: ["warning", "flag"],
  not_run: ["neutral", "dash"],
  pass: ["success", "check"],
};

/** The appliance words a finding in French. Another language gets its code's sentence, above the particulars. */
function reason({ name, result }: Check, { code, reason }: Pick<Check, "code" | "reason">): Child {
  const sentence = findings[locale]?.[`${name}.${code}`] ?? findings[locale]?.[code];
  const unbroken = reason.replace(/ (?=[:;»])/g, "\u00a0").replace(/« /g, "«\u00a0");
  const original = h("p", { class: sentence && "original", lang: "fr", dir: "ltr" }, unbroken);
  return sentence ? [h("p", {}, sentence), isFlagged({ result }) && original] : original;
}

function checkList(checks: Check[]): HTMLElement {
  const rank = ({ result }: Check) => Object.keys(looks).indexOf(result);
  const items = [...checks]
    .sort((one, other) => rank(one) - rank(other))
    .map((check) => {
      const [tone, symbol] = looks[check.result];
      const title = h(
        "p",
        "check-name",
        h("strong", {}, term("check", check.name)),
        h("span", `is-${tone}`, term("result", check.result)),
      );
      const causes = check.details?.objections?.length ? check.details.objections : [check];
      return h(
        "li",
        {},
        h("span", `bullet vk-${tone}`, glyph(symbol)),
        h(
          "div",
          {},
          title,
          causes.map((cause) => reason(check, cause)),
        ),
      );
    });
  return h("ul", "checks", items);
}

function score({ score, factors }: Risk): Child {
  const rows = factors.map(({ name, points }): [string, Child] => [
    term("check", name),
    h("bdi", { dir: "ltr" }, `+${points}`),
  ]);
  return rows.length > 0 && h("details", {}, h("summary", {}, t("case.score", { score })), facts(rows));
}

export function checksCard({ checks, risk, earlier_checks, status }: Case): Child {
  if (checks.length === 0)
    return status === "submitted" && card(t("case.checks"), empty("clock", t("case.checking")));
  const earlier = earlier_checks.map(({ checked_at, checks }) =>
    h(
      "details",
      {},
      h("summary", {}, t("case.earlier_checks", { time: moment(checked_at) })),
      checkList(checks),
    ),
  );
  return card(
    t("case.checks"),
    [checkList(checks), risk && score(risk), earlier],
    risk && riskTag(risk.level),
  );
}
