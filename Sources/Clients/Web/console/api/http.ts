import { type Filters, withQuery } from "../app/router";
import { end, renew, token } from "../app/session";
import { settings } from "../app/settings";
import { locale } from "../app/texts";
import { screenSignal } from "../app/lifetime";
import { Refusal } from "./refusal";

interface Options {
  query?: Filters;
  headers?: Record<string, string>;
  /** A file goes as it is, and anything else as JSON. */
  body?: object;
  /** The idempotency key: a repeat with the same key gets the first answer. */
  key?: string;
  /** Disables the timeout, for a request that can take minutes. */
  isLong?: boolean;
  outlivesPage?: boolean;
}

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

const requestTimeout = 30_000;

async function sendOnce(
  method: string,
  path: string,
  options: Options,
  screen: AbortSignal,
): Promise<Response> {
  const { body, key } = options;
  const headers = new Headers({ ...options.headers, "X-Tenant-Id": settings.tenant_id });
  // The browser would ask for its own language, which may not be the one chosen here.
  headers.set("Accept-Language", locale);
  if (token()) headers.set("Authorization", `Bearer ${token()}`);
  if (key) headers.set("Idempotency-Key", key);
  if (body)
    headers.set("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
  const request = new AbortController();
  const timer = options.isLong ? undefined : setTimeout(() => request.abort(), requestTimeout);
  // Leaving the screen cancels a read, but never a write.
  if (method === "GET") screen.addEventListener("abort", () => request.abort());
  try {
    return await fetch(withQuery(`../v1/${path}`, options.query), {
      method,
      headers,
      body: body instanceof Blob ? body : body && JSON.stringify(body),
      cache: "no-store",
      redirect: "manual",
      keepalive: options.outlivesPage,
      signal: request.signal,
    });
  } catch {
    throw new Refusal({ code: "E_NETWORK" });
  } finally {
    clearTimeout(timer);
  }
}

export async function send(method: string, path: string, options: Options = {}): Promise<Response> {
  const screen = screenSignal();
  const used = token();
  // Sent with no token, it would raise a security alert.
  if (used === undefined) throw new Refusal({ code: "E_SESSION_EXPIRED" }, 401);
  let reply = await sendOnce(method, path, options, screen);
  if (reply.status === 401 && (await renew(used))) reply = await sendOnce(method, path, options, screen);
  if (reply.ok) return reply;
  const refusal = await Refusal.of(reply);
  if (refusal.status === 401 && token() !== undefined && !options.outlivesPage) end("expired");
  throw refusal;
}

export async function call<Answer>(method: string, path: string, options?: Options): Promise<Answer> {
  return (await send(method, path, options)).json().catch(() => {
    throw new Refusal({ code: "E_NETWORK" });
  });
}

export function get<Answer>(path: string, query?: Filters): Promise<Answer> {
  return call("GET", path, { query });
}

/**
 * Returns a `post` function that reuses its idempotency key while the content is the same, so a retry acts
 * once.
 */
export function idempotentPoster(): <Answer>(path: string, body: object) => Promise<Answer> {
  let last = "";
  let key = "";
  return (path, body) => {
    const content = path + JSON.stringify(body);
    if (content !== last) {
      last = content;
      key = crypto.randomUUID();
    }
    return call("POST", path, { body, key });
  };
}
