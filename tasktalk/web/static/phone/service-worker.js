// Serves the page's files from the network, and from a copy when the network fails or dawdles.
// It never touches the API. The server puts RELEASE, `{version, paths}`, ahead of this text.
/* global RELEASE */

const CACHE_PREFIX = "tasktalk-";
const CACHE = CACHE_PREFIX + RELEASE.version;
const PATIENCE_MS = 3_000;
const UNREACHABLE_FOR_MS = 10_000;

let unreachableUntil = 0;

addEventListener("install", (event) => event.waitUntil(copyFiles()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method === "GET" && origin === location.origin && RELEASE.paths.includes(pathname)) {
    event.respondWith(answer(request, pathname));
  }
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showPage());
});

async function showPage() {
  const [page] = await self.clients.matchAll({ type: "window" });
  await (page ? page.focus() : self.clients.openWindow("/"));
}

/** All of them, so that what loads on demand works offline too. */
async function copyFiles() {
  const cache = await caches.open(CACHE);
  await cache.addAll(RELEASE.paths);
  await self.skipWaiting();
}

async function takeOver() {
  const isOld = (name) => name.startsWith(CACHE_PREFIX) && name !== CACHE;
  await Promise.all((await caches.keys()).filter(isOld).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** Away from home a private address hangs, so only the page itself waits to find that out. */
async function answer(request, path) {
  const copy = await caches.match(path, { cacheName: CACHE, ignoreVary: true });
  if (!copy) return fetch(request);
  if (request.mode !== "navigate" && Date.now() < unreachableUntil) return copy;
  const impatience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(request).catch(() => null), impatience]);
  const isUp = fresh && fresh.status < 500;
  unreachableUntil = isUp ? 0 : Date.now() + UNREACHABLE_FOR_MS;
  return isUp ? fresh : copy;
}
