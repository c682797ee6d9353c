import { type Child, h } from "../../ui/dom";
import type { Regression, Regressions } from "../api/figures";
import { count, list, percent } from "../app/format";
import { href } from "../app/router";
import { t, term } from "../app/texts";
import { glyph } from "../widgets/glyphs";
import { banner, typed } from "../widgets/parts";
import { bar, type Ink } from "./charts";
import { platformName } from "./steps";

function regressionCard(found: Regression): HTMLElement {
  const { release, platform, version, drop_rate: rate } = found;
  const title = t(`regression.${release}.${found.phase}`, {
    release: `${platformName(platform)} ${version}`,
    step: term("step", found.step),
  });
  const lead = t("regression.lead", {
    lost: count(Math.round(found.lost_sessions)),
    sessions: count(found.sessions),
  });
  const line = (ink: Ink, versions: string[], share: number) => [
    typed(list(versions)),
    bar(rate, [ink, share]),
    h("strong", {}, percent(share)),
  ];
  const filters = { period: "90", platform, [`${release}_version`]: version };
  return h(
    "section",
    "card regression",
    h("span", "emblem vk-danger", glyph("falling")),
    h("div", {}, h("h2", {}, title), h("p", "muted", lead)),
    h(
      "div",
      "versus",
      line("bad", [version], rate),
      line("pale", found.baseline_versions, found.baseline_drop_rate),
    ),
    h("a", { class: "vk-button vk-secondary", href: href("dashboard", filters) }, t("regression.show")),
  );
}

/**
 * The regressions that were found. "None" is shown only if some release had enough sessions to be compared.
 */
export function regressionCards({ compared, items }: Regressions): Child {
  if (items.length > 0) return items.map(regressionCard);
  return compared > 0
    ? banner("success", "check", t("regression.none"))
    : banner("neutral", "clock", t("regression.too_few"));
}
