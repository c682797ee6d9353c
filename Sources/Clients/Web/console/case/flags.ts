// How a case's flags are named and shown, on every screen.
import { type Child, h } from "../../ui/dom";
import type { Flag } from "../api/cases";
import { list } from "../app/format";
import { t, term, type TextKey } from "../app/texts";
import { glyph } from "../widgets/glyphs";
import { tag, screenReaderText } from "../widgets/parts";

/** One check covers sanctions and politically exposed persons, and being the second is no sanction. */
export function checkName({ name, code }: { name: string; code: string }): string {
  return name === "sanctions" && code.startsWith("pep") ? t("check.pep") : term("check", name);
}

/** One sentence for what was found, and one for what nothing verified. Each is left out if it has no flag. */
export function flagSentences(flags: Flag[], found: TextKey, unverified: TextKey): string {
  const sentence = (key: TextKey, chosen: Flag[]) =>
    chosen.length > 0 ? [t(key, { checks: list(chosen.map(checkName)) })] : [];
  const notRun = flags.filter(({ result }) => result === "not_run");
  const others = flags.filter(({ result }) => result !== "not_run");
  return [...sentence(found, others), ...sentence(unverified, notRun)].join(" ");
}

export function flagTags(flags: Flag[]): Child {
  const symbols = { fail: "close", review: "flag", not_run: "dash" } as const;
  const tags = flags.map((flag) =>
    tag(
      flag.result === "fail" ? "danger" : "warning",
      glyph(symbols[flag.result]),
      checkName(flag),
      screenReaderText(` ${term("result", flag.result)}`),
    ),
  );
  return tags.length > 0 && h("span", "tags", tags);
}
