// Starts the journey on /kyc/start, whose own first lines have already taken the token out of the address bar.
import { installWorker } from "../browser/install";
import { storedValue } from "../browser/tokens";
import { init, mount } from "../sdk";

declare const linkQuery: URLSearchParams;

/** `tenantId` is the one that the appliance behind this host wrote in the page. */
export function startPage(prefix: string, tenantId?: string): void {
  const language = storedValue("localStorage", "locale");
  const asked = linkQuery.get("lang");
  if (asked && /^[\w-]{2,16}$/.test(asked)) language.set(asked);
  init({
    apiBase: `${prefix}/`,
    tenantId,
    sessionToken: linkQuery.get("t"),
    linkHandle: linkQuery.get("l"),
    locale: language.get(),
    onLanguage: language.set,
    firstTheme: {
      name: document.title,
      primary_color: document.querySelector<HTMLMetaElement>("[name=theme-color]")?.content,
    },
    ownsPage: true,
  });
  mount("#kyc-root");
  installWorker(`${prefix}/web/v2/worker.js`, `${prefix}/start`);
}
