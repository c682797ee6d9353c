// What was read on a CIN: each field beside its place on the card and what the customer declared.
import { type Child, fill, h } from "../../ui/dom";
import { type CardField, type Case, checkOf } from "../api/cases";
import { t, term } from "../app/texts";
import { glyph } from "../widgets/glyphs";
import { card, screenReaderText } from "../widgets/parts";
import { type Column, table } from "../widgets/table";
import { agreement, differences, readable } from "./identity";
import { PictureCache } from "./pictures";

function cut(image: HTMLImageElement, [left, top, width, height]: NonNullable<CardField["box"]>): HTMLElement {
  const { naturalWidth, naturalHeight } = image;
  const canvas = document.createElement("canvas");
  canvas.width = width * naturalWidth;
  canvas.height = height * naturalHeight;
  canvas.getContext("2d")?.drawImage(image, -left * naturalWidth, -top * naturalHeight);
  return canvas;
}

function crop({ field, box, side }: CardField, file: Case, pictures: PictureCache): Child {
  const upload = checkOf(file, "card")?.details?.sides?.find(({ kind }) => kind === side)?.upload;
  if (!box || !upload) return undefined;
  const label = t("card.crop_of", { field: term("field", field) });
  const frame = h("span", { class: "crop bone", role: "img", "aria-label": label });
  void pictures
    .rendition({ name: upload, label, isStraightened: true })
    .then(async ({ address }) => {
      const image = Object.assign(new Image(), { src: address });
      await image.decode();
      fill(frame, cut(image, box));
    })
    .catch(() => {
      fill(frame, glyph("noCamera"));
      frame.setAttribute("aria-label", t("card.no_crop"));
    })
    .then(() => frame.classList.remove("bone"));
  return frame;
}

function differs(agreement: CardField["agreement"]): boolean {
  return agreement === "different" || agreement === "doubtful";
}

/** `other` is in the same script, or is left out. Two scripts cannot be compared letter by letter. */
function marked(text: string, other: string | undefined, isMarked: boolean): HTMLElement {
  return h("bdi", {}, !isMarked ? text : other ? differences(text, other) : h("mark", {}, text));
}

function isName({ field }: CardField): boolean {
  return field.endsWith("_name");
}

/** A barcode is compared by the card's number, with which it begins. */
function printed(row: CardField): string | undefined {
  return row.number ?? (row.card && readable(row.field, row.card));
}

function read(row: CardField): Child {
  const text = printed(row);
  if (!text) return h("span", "muted", t(row.agreement === "same" ? "card.unsure" : "card.unread"));
  if (!isName(row)) return marked(text, row.declared && readable(row.field, row.declared), differs(row.agreement));
  return marked(text, differs(row.agreement_ar) ? row.declared_ar : undefined, differs(row.agreement));
}

function declared(row: CardField): Child {
  if (!row.declared) return undefined;
  if (!isName(row)) return marked(readable(row.field, row.declared), printed(row), differs(row.agreement));
  const arabic = row.declared_ar && marked(row.declared_ar, row.card, differs(row.agreement_ar));
  return h("span", "spellings", marked(row.declared, undefined, differs(row.agreement_latin)), arabic);
}

export function readingCard(file: Case): Child {
  const rows = checkOf(file, "card")?.details?.fields as CardField[] | undefined;
  if (!rows?.length) return undefined;
  const pictures = new PictureCache(file);
  const columns: Column<CardField>[] = [
    { title: t("field"), cell: (row) => term("field", row.field) },
    { title: t("card.crop"), cell: (row) => crop(row, file, pictures) },
    { title: t("source.card"), cell: read },
    { title: t("source.declared"), cell: declared },
    {
      title: t("agreement"),
      cell: (row) => agreement(row) ?? screenReaderText(t("card.not_compared")),
      kind: "verdict",
    },
  ];
  return card(t("check.card"), table(t("check.card"), columns, rows, "compared reading"));
}
