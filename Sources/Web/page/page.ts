// Starts the journey on /kyc/start, whose own first lines have already taken the token out of the address bar.
import { remembered } from "../browser/tokens";
import { init, mount } from "../sdk";

declare const linkQuery: URLSearchParams;
declare const trustedTypes: {
  createPolicy(name: string, rules: object): { createScriptURL(url: string): string };
};

/** `tenantId` is the one that the appliance behind this host wrote in the page. */
export function startPage(prefix: string, tenantId?: string): void {
  const language = remembered("localStorage", "locale");
  const asked = linkQuery.get("lang");
  if (asked && /^[\w-]{2,16}$/.test(asked)) language.set(asked);
  init({
    apiBase: `${prefix}/`,
    tenantId,
    sessionToken: linkQuery.get("t"),
    locale: language.get(),
    onLanguage: language.set,
    firstTheme: {
      name: document.title,
      primary_color: document.querySelector<HTMLMetaElement>("[name=theme-color]")?.content,
    },
    ownsPage: true,
  });
  mount("#kyc-root");

  const worker = `${prefix}/web/v2/worker.js`;
  const policy =
    "trustedTypes" in window && trustedTypes.createPolicy("vitakyc", { createScriptURL: () => worker });
  // Without it, as behind a certificate warning, only a reload with no network is lost.
  navigator.serviceWorker
    ?.register(policy ? policy.createScriptURL(worker) : worker, { scope: `${prefix}/start` })
    .catch(() => undefined);
}
