// Serves the page's files from the network, and from a copy when the network fails or dawdles.
// It also shows pushes. The server puts RELEASE, `{version, paths}`, ahead of this text.
/* global RELEASE */

const CACHE_PREFIX = "tasktalk-";
const CACHE = CACHE_PREFIX + RELEASE.version;
const ICON = "/static/phone/icon-192.png";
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

addEventListener("push", (event) => event.waitUntil(show(event.data.json())));
addEventListener("notificationclick", (event) => {
  const { action, notification } = event;
  notification.close();
  event.waitUntil(action ? press(action, notification.data) : showPage(notification.data));
});

/** `problem` says why a button's press failed. The buttons stay only if it is worth retrying. */
function show(message, problem) {
  const { notification, ticket, labels } = message;
  const { title, body, dir, tag } = notification;
  const actions = ticket && ["done", "snooze"].map((action) => ({ action, title: labels[action] }));
  const text = problem ? `${problem}\n${body}` : body;
  const options = { body: text, dir, tag, renotify: Boolean(tag), actions, icon: ICON };
  return self.registration.showNotification(title, { ...options, data: message });
}

async function press(choice, message) {
  const reply = await fetch("/api/push-answer", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ticket: message.ticket, choice }),
  }).catch(() => null);
  if (!reply || reply.status >= 500) await show(message, message.labels.unsent);
  else if (!reply.ok) await show({ ...message, ticket: undefined }, (await reply.json()).detail);
}

async function showPage(message) {
  const hash = message ? new URL(message.notification.navigate).hash : "";
  const [page] = await self.clients.matchAll({ type: "window" });
  if (!page) return self.clients.openWindow(`/${hash}`);
  if (hash) page.postMessage({ hash });
  return page.focus();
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
