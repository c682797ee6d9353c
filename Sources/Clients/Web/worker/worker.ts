// Lets the page open with no network. It keeps only files that are the same for everybody: never a reply of the API,
// and never an address that holds a token.
export {};
declare const self: ServiceWorkerGlobalScope;
/** The script's name and version, so a new release is a new worker. */
declare const SCRIPT: string;

const edition = `vitakyc ${SCRIPT}`;
const folder = new URL(".", location.href).href;
const page = new URL("../../start", folder).href;
const files = [SCRIPT, "vitakyc.min.css"].map((name) => folder + name);

function kept(address: string): Promise<Response | undefined> {
  return caches.match(address, { cacheName: edition, ignoreVary: true });
}

/** Asked without the link's query, so its token does not even leave the phone. The copy serves if that is slow. */
async function freshOrKeptPage(): Promise<Response> {
  const [fresh, copy] = [fetch(page), await kept(page)];
  if (!copy) return fresh;
  const slow = new Promise<Response>((resolve) => setTimeout(resolve, 3000, copy));
  return Promise.race([fresh.then((reply) => (reply.status < 500 ? reply : copy)).catch(() => copy), slow]);
}

async function install(): Promise<void> {
  await (await caches.open(edition)).addAll([page, ...files]);
  await self.skipWaiting();
}

async function dropOlderEditions(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith("vitakyc ") && name !== edition) await caches.delete(name);
  }
  await self.clients.claim();
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(dropOlderEditions()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") event.respondWith(freshOrKeptPage());
  else if (files.includes(request.url))
    event.respondWith(kept(request.url).then((copy) => copy ?? fetch(request)));
});
