import { type Api, type BankConfig, KycError, type Options } from "../core";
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
const savedHandle = storedValue("sessionStorage", "link");
const savedKey = storedValue("sessionStorage", "link-key");

/** A link preview or a prefetch may run this script, in a page that nobody sees. */
async function untilSeen(): Promise<void> {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/**
 * Spends a short link. Its idempotency key is kept until the answer has come, so that a lost reply or a reload does
 * not cost the customer her link.
 */
async function redeem(api: Api, handle: string): Promise<string> {
  await untilSeen();
  const key = savedKey.get() ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  savedKey.set(key);
  const call = { isPublic: true, json: { handle }, headers: { "Idempotency-Key": key } };
  try {
    const attempt = () => api.json<{ token: string }>("POST", "v1/links/redemption", call);
    return (await api.retrying("sessions", attempt)).token;
  } catch (error) {
    if (!(error instanceof KycError && error.isAboutContent)) throw error;
    throw new KycError("E_LINK_UNUSABLE", "The link is unknown, spent or expired.");
  } finally {
    savedHandle.forget();
    savedKey.forget();
  }
}

/**
 * A `sessionProvider` that gives the link's token, or the tab's after a reload, and then asks `renew`. Without
 * `renew` it asks the bank's refresh URL, if there is one. An empty token means that the bank will give no other.
 * With no `first`, a short link is redeemed for it.
 */
export function linkTokens(
  api: Api,
  first: string | undefined,
  renew?: () => Promise<string>,
  linkHandle?: string,
): Options["sessionProvider"] {
  let token = first || savedToken.get();
  let handle = first ? undefined : linkHandle || savedHandle.get();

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
    if (handle) token = await redeem(api, handle);
    handle = undefined;
    const next = token && token !== expired ? token : await (renew ?? refresh)();
    if (next) savedToken.set((token = next));
    return next ?? "";
  };
}
