export function baseLanguage(tag: string): string {
  return tag.toLowerCase().split(/[-_]/)[0] ?? "";
}

export function direction(tag: string): "rtl" | "ltr" {
  return ["ar", "fa", "he", "ur"].includes(baseLanguage(tag)) ? "rtl" : "ltr";
}

/** Replaces each `{name}`. */
export function format(text: string, values: Record<string, string | number> = {}): string {
  return text.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}

/** A country's or a language's name in `locale`; its code where the browser is too old to know. */
export function displayName(type: "region" | "language", code: string, locale: string): string {
  try {
    const key = `${type} ${locale}`;
    const names = (known[key] ??= new Intl.DisplayNames([locale.replace("_", "-")], { type }));
    return names.of(code.replace("_", "-")) ?? code;
  } catch {
    return code;
  }
}

const known: Record<string, Intl.DisplayNames> = {};

/** Gives Tunisia's month names and its Latin digits, in Arabic too. */
export function localTag(locale: string): string {
  const language = baseLanguage(locale);
  return `${{ ar: "ar-TN", en: "en-GB" }[language] ?? language}-u-nu-latn`;
}

export function formatDate(date: string, locale: string, withTime = false): string {
  const time = withTime
    ? ({ hour: "2-digit", minute: "2-digit", hour12: false } as const)
    : { timeZone: "UTC" };
  return new Date(date).toLocaleString(localTag(locale), {
    day: "numeric",
    month: "long",
    year: "numeric",
    ...time,
  });
}
