// Who is signed in on this browser. A session is `{userId, token, deviceId, account}`.

import { call, postJson } from "./api.js";

const KEY = "tasktalk.session";

/** Whether the address is a sign-in link or an invitation. */
export function arrivedByLink() {
  const link = readLink();
  return link.has("code") || link.has("invite");
}

/** Resolves to the new session. The link's code leaves the address bar and the history first. */
export async function followLink() {
  const link = readLink();
  history.replaceState(null, "", location.pathname + location.search);
  const answer = await (link.has("code") ? signIn(link.get("code")) : join(link.get("invite")));
  const { user_id: userId, token, device_id: deviceId, account } = answer;
  const session = { userId, token, deviceId, account };
  const replaced = storedSession();
  withStorage((storage) => storage.setItem(KEY, JSON.stringify(session)));
  // Not waited for, so that the page has let go of that session before the server refuses it.
  if (replaced) endDevice(replaced);
  return session;
}

export function storedSession() {
  const session = withStorage((storage) => JSON.parse(storage.getItem(KEY)));
  return session?.userId && session.token ? session : null;
}

export async function signOut(session) {
  forgetSession();
  await endDevice(session);
}

export function forgetSession() {
  withStorage((storage) => storage.removeItem(KEY));
}

/** Tells of another tab's signing in or out. */
export function onSessionChange(listener) {
  addEventListener("storage", ({ key }) => {
    if (key === KEY || key === null) listener();
  });
}

function readLink() {
  return new URLSearchParams(location.hash.slice(1));
}

async function signIn(code) {
  return (await postJson("/api/sign-in", { code })).json();
}

async function join(code) {
  const { askToJoin } = await import("./settings/joining.js");
  return askToJoin(code, storedSession() !== null);
}

/** If the server can't be told, the device stays listed, but its token is gone from here. */
async function endDevice(session) {
  if (!session.deviceId) return;
  await call(session, "DELETE", `devices/${session.deviceId}`).catch(() => {});
}

/** Where the browser blocks storage, a session lasts as long as the page. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
