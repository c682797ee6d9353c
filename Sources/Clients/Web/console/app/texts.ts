import { storedValue } from "../../browser/tokens";
import { baseLanguage, direction, format } from "../../ui/language";
import ar from "../locales/ar.json";
import en from "../locales/en.json";
import fr from "../locales/fr.json";

export type TextKey = keyof typeof fr;
type Values = Record<string, string | number>;

/** Typed so that a text missing from one language fails the build's check. */
const texts: Record<Locale, Record<TextKey, string>> = { fr, ar, en };
export const languages = { fr: "Français", ar: "العربية", en: "English" };
export type Locale = keyof typeof languages;

const choice = storedValue("localStorage", "console.locale");
export let locale: Locale = "fr";

/** With no argument: the last choice made here, or else the browser's language. */
export function setLanguage(chosen?: string): void {
  if (chosen) choice.set(chosen);
  const wishes = [chosen, choice.get(), ...navigator.languages, document.documentElement.lang];
  locale =
    wishes.map((tag) => baseLanguage(tag ?? "")).find((tag): tag is Locale => tag in languages) ?? "fr";
  document.documentElement.lang = locale;
  document.dir = document.body.dir = direction(locale);
}

/** Each value is isolated, so that a Latin name cannot reorder an Arabic sentence around it. */
export function t(key: TextKey, values: Values = {}): string {
  const isolated = Object.entries(values).map(([name, value]) => [
    name,
    locale === "ar" ? `\u2068${value}\u2069` : value,
  ]);
  return format(texts[locale][key], Object.fromEntries(isolated));
}

export function hasText(key: string): key is TextKey {
  return key in fr;
}

/** The words for one of the appliance's codes, or the code itself if it is newer than this page. */
export function term(family: string, code: string): string {
  const key = `${family}.${code}`;
  return hasText(key) ? t(key) : code;
}
