import type { Api, BankConfig, Options } from "../core";
import { parseObject } from "../core/text";
import { transport } from "./transport";

/**
 * One value in the browser's storage. Errors are ignored, since a browser can be set to refuse all storage.
 */
export function storedValue(area: "sessionStorage" | "localStorage", name: string) {
  const key = `vitakyc.${name}`;
  const guarded = <Value>(use: (storage: Storage) => Value) => {
    try {
      return use(window[area]);
    } catch {
      return undefined;
    }
  };
  return {
    get: () => guarded((storage) => storage.getItem(key)) ?? undefined,
    set: (value: string) => guarded((storage) => storage.setItem(key, value)),
    forget: () => guarded((storage) => storage.removeItem(key)),
  };
}

export const savedToken = storedValue("sessionStorage", "token");

/**
 * A `sessionProvider` that gives the link's token, or the tab's after a reload, and then asks `renew`. Without
 * `renew` it asks the bank's refresh URL, if there is one. An empty token means that the bank will give no other.
 */
export function linkTokens(
  api: Api,
  first: string | undefined,
  renew?: () => Promise<string>,
): Options["sessionProvider"] {
  let token = first || savedToken.get();

  async function refresh(): Promise<string> {
    const path = (await api.json<BankConfig>("GET", "v1/config", { isPublic: true })).web?.refresh_url;
    if (!path) return "";
    const headers: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
    const reply = await transport({ method: "POST", url: new URL(path, location.origin).href, headers });
    if (reply.status >= 500 || reply.status === 429)
      throw new Error(`The refresh URL answered ${reply.status}.`);
    return (reply.status === 200 && parseObject<{ token?: string }>(reply.body)?.token) || "";
  }

  return async (expired) => {
    const next = token && token !== expired ? token : await (renew ?? refresh)();
    if (next) savedToken.set((token = next));
    return next ?? "";
  };
}
