import type { Api, BankConfig, Onboarding, Theme } from "../core";
import { parseObject } from "../core/text";
import { baseLanguage, format } from "../ui/language";
import { isBuiltIn, type TextKey, type Texts, textsFor } from "./texts";

/** The bank's name, logo, links and words, in the customer's language. */
export class Brand {
  config?: BankConfig;
  logo?: string;
  locale = "fr";
  private texts = textsFor("fr");

  constructor(
    private readonly api: Api,
    private readonly given: { theme?: Theme; firstTheme?: Theme },
  ) {}

  get theme(): Theme {
    return { ...(this.config?.theme ?? this.given.firstTheme), ...this.given.theme };
  }

  get name(): string {
    const { name } = this.theme;
    return String(
      (typeof name === "object" ? (name?.[this.locale] ?? Object.values(name ?? {})[0]) : name) ?? "",
    );
  }

  /** The languages that have both a consent text and the journey's words. */
  get locales(): string[] {
    return (
      this.config?.locales.filter((each) => isBuiltIn(each) || this.config?.web?.languages?.includes(each)) ??
      []
    );
  }

  readonly t = (key: TextKey, values?: Record<string, string | number>) => format(this.texts[key], values);

  /**
   * Loads the theme when no session could be opened, so that the error screen still has the bank's branding.
   */
  async fetchConfig(): Promise<void> {
    this.config ??= await this.api
      .json<BankConfig>("GET", "v1/config", { isPublic: true })
      .catch(() => undefined);
  }

  /** Switches to the offered language that is nearest to `wanted`, and loads its texts. */
  async setLanguage(wanted: string, flow?: Onboarding): Promise<void> {
    const fallback = this.config?.default_locale ?? "fr";
    const offered = this.config ? this.locales : ["fr", "ar", "en"];
    const locale = [wanted, baseLanguage(wanted)].find((each) => offered.includes(each)) ?? fallback;
    const file =
      this.config?.web?.languages?.includes(locale) && (await this.file(`texts.${locale}.json`, flow));
    const own = parseObject<Partial<Texts>>(file || undefined);
    this.locale = own || isBuiltIn(locale) ? locale : fallback;
    this.texts = textsFor(locale, fallback, own);
  }

  async fetchLogo(flow?: Onboarding): Promise<void> {
    const bytes = this.config?.web?.logo && !this.logo && (await this.file("logo", flow));
    if (!bytes) return;
    // A browser recognises any picture by its bytes, except SVG.
    const isRaster = [0x89, 0x52].includes(bytes[0] ?? 0) || bytes[1] === 0xd8;
    this.logo = URL.createObjectURL(new Blob([bytes], { type: isRaster ? "" : "image/svg+xml" }));
  }

  /**
   * Fetches a file through the transport, which an app may pin, and caches it with the draft for offline use.
   */
  private async file(name: string, flow?: Onboarding): Promise<Uint8Array | undefined> {
    const kept = await flow?.draft.kept(name);
    if (kept) return kept;
    const reply = await this.api.send("GET", `web/v2/${name}`, { isPublic: true }).catch(() => undefined);
    if (reply) await flow?.draft.keep(name, reply.body);
    return reply?.body;
  }
}
