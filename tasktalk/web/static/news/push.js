// This browser's Web Push subscription.

import { ApiError, call } from "../api.js";
import { t } from "../labels/labels.js";
import { install } from "../phone/install.js";
import { rememberedPush } from "./notifications.js";

export function canPush() {
  return isSecureContext && "PushManager" in window && "serviceWorker" in navigator;
}

/** Must be called from a tap, or Safari won't ask for permission. */
export async function subscribe(session) {
  if ((await Notification.requestPermission()) !== "granted") return;
  const { key } = await call(session, "GET", "push/key");
  const subscription = await askBrowser(key).catch(() => {
    const problem = t`This browser could not set up push. It needs HTTPS that it trusts, and to
      reach its push service. It will still notify you while the page is open.`;
    throw new ApiError(problem, 0);
  });
  const { id } = await call(session, "POST", "push/subscriptions", subscription.toJSON());
  rememberedPush(session).value = id;
}

async function askBrowser(applicationServerKey) {
  if (!(await install())) throw new Error("no service worker");
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may be dead, or bound to another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
}
