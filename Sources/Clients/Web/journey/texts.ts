import ar from "../locales/ar.json";
import en from "../locales/en.json";
import fr from "../locales/fr.json";
import { baseLanguage } from "../ui/language";

export type TextKey = keyof typeof fr;
export type Texts = Record<TextKey, string>;

/** Typed so that a text missing from one language fails the build's check. */
const builtIn: Record<string, Texts | undefined> = { fr, ar, en };

export function isBuiltIn(locale: string): boolean {
  return !!builtIn[baseLanguage(locale)];
}

/** The bank's own file goes over the language's built-in texts, or else over those of its default language. */
export function textsFor(locale: string, defaultLocale = "fr", own?: Partial<Texts>): Texts {
  return { ...(builtIn[baseLanguage(locale)] ?? builtIn[baseLanguage(defaultLocale)] ?? fr), ...own };
}
