// The browser's own notifications, for a page that is open but out of sight.

import { userMemory } from "../memory.js";

/** The id of the destination that is this browser's push subscription. */
export function rememberedPush(session) {
  return userMemory(session, "push");
}

/** `default`, `granted`, `denied`, or undefined where there are none. */
export function permission() {
  return isSecureContext ? window.Notification?.permission : undefined;
}

/** Tabs that give the same tag show one notification between them. */
export async function notifyIfHidden(body, tag) {
  if (!document.hidden || permission() !== "granted") return;
  const options = { body, tag, icon: "/static/phone/icon-192.png" };
  // Phones allow only a service worker's.
  const worker = await navigator.serviceWorker?.getRegistration();
  if (worker?.active) return worker.showNotification("TaskTalk", options);
  new Notification("TaskTalk", options).addEventListener("click", () => window.focus());
}
