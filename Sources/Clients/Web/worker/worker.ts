// Lets the page open with no network. It keeps only files that are the same for everybody: never a reply of the API,
// and never an address that holds a token.
export {};
declare const self: ServiceWorkerGlobalScope;
/** The script's name and version, so a new release is a new worker. */
declare const SCRIPT: string;

const cacheName = `vitakyc ${SCRIPT}`;
const folder = new URL(".", location.href).href;
const page = new URL("../../start", folder).href;
const files = [SCRIPT, "vitakyc.min.css"].map((name) => folder + name);

function cached(address: string): Promise<Response | undefined> {
  return caches.match(address, { cacheName, ignoreVary: true });
}

/**
 * Fetches the page without the link's query, so that the token does not leave the phone. The cached copy is
 * used if the network is slow.
 */
async function pageFromNetworkOrCache(): Promise<Response> {
  const fresh = fetch(page);
  const copy = await cached(page);
  if (!copy) return fresh;
  const slow = new Promise<Response>((resolve) => setTimeout(resolve, 3000, copy));
  return Promise.race([fresh.then((reply) => (reply.status < 500 ? reply : copy)).catch(() => copy), slow]);
}

async function install(): Promise<void> {
  await (await caches.open(cacheName)).addAll([page, ...files]);
  await self.skipWaiting();
}

async function dropOlderCaches(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith("vitakyc ") && name !== cacheName) await caches.delete(name);
  }
  await self.clients.claim();
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderCaches()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") event.respondWith(pageFromNetworkOrCache());
  else if (files.includes(request.url))
    event.respondWith(cached(request.url).then((copy) => copy ?? fetch(request)));
});
