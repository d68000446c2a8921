// Who is signed in on this browser. A session is `{userId, token}`.

import { postJson } from "./api.js";

const KEY = "tasktalk.session";

/** Removes a sign-in link's code from the address bar and the history, and returns it. */
export function takeLinkCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (code !== null) history.replaceState(null, "", location.pathname + location.search);
  return code;
}

export async function signIn(code) {
  const response = await postJson("/api/sign-in", { code });
  const { user_id: userId, token } = await response.json();
  const session = { userId, token };
  withStorage((storage) => storage.setItem(KEY, JSON.stringify(session)));
  return session;
}

export function storedSession() {
  const session = withStorage((storage) => JSON.parse(storage.getItem(KEY)));
  return session?.userId && session.token ? session : null;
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

/** Where the browser blocks storage, a session lasts as long as the page. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
