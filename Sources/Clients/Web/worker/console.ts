// Lets the installed console open with no network, and say so. It keeps the page, its script and its styles, and never
// sees a reply of the API.
export {};
declare const self: ServiceWorkerGlobalScope;
/** Their names and versions, so a new release is a new worker. */
declare const FILES: string[];

type Installing = ExtendableEvent & { addRoutes?(rule: object): Promise<void> };

const cacheName = `vitakyc-console ${FILES.join(" ")}`;
const page = new URL(".", location.href).href;
const files = FILES.map((name) => page + name);

/** Tries the network first, so that an SSO proxy can ask for a sign-in on every visit. */
async function networkOrCache(request: Request, address: string): Promise<Response> {
  try {
    return await fetch(request);
  } catch {
    return (await caches.match(address, { cacheName, ignoreVary: true })) ?? Response.error();
  }
}

async function install(): Promise<void> {
  const requests = [page, ...files].map((address) => new Request(address, { redirect: "error" }));
  await (await caches.open(cacheName)).addAll(requests);
  await self.skipWaiting();
}

async function dropOlderCaches(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith("vitakyc-console ") && name !== cacheName) await caches.delete(name);
  }
}

/**
 * Where the browser supports it, API calls bypass this worker. Through it, a closing page's last request is
 * lost.
 */
async function bypassForApi(event: Installing): Promise<void> {
  const urlPattern = `${new URL("../v1/", page).pathname}*`;
  await event.addRoutes?.({ condition: { urlPattern }, source: "network" }).catch(() => undefined);
}

self.addEventListener("install", (event) => event.waitUntil(Promise.all([bypassForApi(event), install()])));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderCaches()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.mode === "navigate" ? request.url.split(/[?#]/)[0] : request.url;
  if (address && [page, ...files].includes(address)) event.respondWith(networkOrCache(request, address));
});
