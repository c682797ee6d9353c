// Who else this customer may be: someone on a list, or the holder of another case.
import { type Child, h } from "../../ui/dom";
import { type Case, checkOf, type Hit, type Identity, type Link } from "../api/cases";
import { country, day, list, moment } from "../app/format";
import { t, term } from "../app/texts";
import { card, caseLink, statusTag, tag, type Tone, typed } from "../widgets/parts";
import { table } from "../widgets/table";

/** On a sanctions hit, agreement is the risk, so it is what gets a warning colour. */
const likeness: Record<string, Tone> = {
  same: "danger",
  swapped: "warning",
  within: "warning",
  near: "warning",
  masked: "warning",
};

function hitTable(hit: Hit, identity: Identity): Child {
  const { entry, name } = hit;
  const lines = (values: string[]) =>
    values.map((value) => h("div", {}, value === name?.listed ? h("mark", {}, typed(value)) : typed(value)));
  const verdict = (code: string) => tag(likeness[code] ?? "neutral", term("likeness", code));
  const listed = name && !entry.names.includes(name.listed) ? [...entry.names, name.listed] : entry.names;
  const nameVerdict = name
    ? tag(name.weak_alias ? "warning" : "danger", t(name.weak_alias ? "likeness.alias" : "likeness.name"))
    : verdict("different");
  const rows: Child[][] = [
    [
      t("field.name"),
      typed(name?.customer ?? `${identity.given_name} ${identity.family_name}`),
      lines(listed),
      nameVerdict,
    ],
    [
      t("field.birth_date"),
      day(identity.birth_date),
      lines(entry.births.map((date) => day(date))),
      verdict(hit.birth_date),
    ],
    [
      t("field.document_number"),
      typed(identity.document_number),
      lines(entry.documents),
      verdict(hit.document),
    ],
    [t("field.nationality"), country(identity.nationality), lines(entry.nationalities.map(country))],
  ];
  const titles = [t("field"), t("hit.customer"), t("hit.entry"), t("agreement")];
  const columns = titles.map((title, place) => ({
    title,
    cell: (row: Child[]) => row[place],
    kind: place === 3 ? "verdict" : "",
  }));
  const source = t("hit.source", { list: hit.list, reference: hit.reference });
  const strength = hit.kind === "pep" ? "hit.pep" : hit.strong ? "hit.strong" : "hit.possible";
  return [
    h("h3", "hit-title", source, tag(strength === "hit.strong" ? "danger" : "warning", t(strength))),
    table(source, columns, rows, "compared"),
    entry.remarks && h("p", "quote", typed(entry.remarks)),
  ];
}

export function hitsCard(file: Case): Child {
  const { hits = [], count = 0 } = checkOf(file, "sanctions")?.details ?? {};
  const { identity } = file;
  if (hits.length === 0 || !identity) return undefined;
  const rest = count > hits.length && h("p", "muted", t("hit.more", { count: count - hits.length }));
  return card(t("case.hits"), [hits.map((hit) => hitTable(hit, identity)), rest], null, {
    class: "alarming",
  });
}

export function linksCard(file: Case): Child {
  const replayed = (checkOf(file, "liveness")?.details?.cases ?? []).map(String);
  const columns = [
    { title: t("nav.case"), cell: (link: Link) => caseLink(link.case) },
    {
      title: t("linked.shared"),
      cell: (link: Link) => list(link.shared.map((kind) => term("shared", kind))),
    },
    { title: t("status"), cell: (link: Link) => statusTag(link.status) },
    { title: t("case.submitted_at"), cell: (link: Link) => moment(link.submitted_at) },
  ];
  const body = [
    file.linked.length > 0 && table(t("case.linked"), columns, file.linked, "stacked"),
    replayed.map((id) => h("p", {}, t("linked.frames"), " ", caseLink(id))),
  ];
  return file.linked.length + replayed.length > 0 && card(t("case.linked"), body);
}
