// A file that is not UTF-8 does not say what it is, so the officer picks the encoding under which its names read right.
import { h } from "../../ui/dom";
import { t } from "../app/texts";
import { choices } from "../widgets/fields";
import { typed } from "../widgets/parts";

const encodings = [
  "windows-1256",
  "windows-1252",
  "iso-8859-6",
  "windows-1251",
  "macintosh",
  "utf-16le",
  "utf-16be",
];

/** The start of the first lines that are not ASCII. Undefined if the file cannot be text in this encoding. */
function sample(bytes: ArrayBuffer, encoding: string): string | undefined {
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
  if (text.slice(0, 1000).includes("\0") || !/[\r\n]/.test(text)) return undefined;
  const words = text.matchAll(/[\p{L} ]{0,20}\P{ASCII}[\P{ASCII}\p{L} ]{0,30}/gu);
  const found: string[] = [];
  for (const [word = ""] of words) if (found.push(word.trim()) === 4) break;
  return found.join(" · ") || text.slice(0, 60);
}

/** Radio buttons named `encoding`, each with a preview. The preview is made here, so no error holds a name. */
export function encodingChoices(bytes: ArrayBuffer): HTMLElement | undefined {
  const readable = encodings.flatMap((name) => {
    const preview = sample(bytes, name);
    return preview ? [{ name, preview }] : [];
  });
  if (readable.length === 0) return undefined;
  const fieldset = choices(
    t("list.encoding"),
    "encoding",
    "radio",
    readable.map(({ name }) => [name, ""]),
  );
  const labels = fieldset.querySelectorAll("label");
  readable.forEach(({ name, preview }, position) =>
    labels[position]?.append(h("span", {}, typed(preview), " ", h("span", "muted", typed(name)))),
  );
  return fieldset;
}
