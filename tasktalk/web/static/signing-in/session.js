// Who is signed in on this browser. A session is `{userId, token, deviceId, account}`.

import { ApiError, callPublic, newRequestId } from "../api.js";
import { JsonMemory } from "../memory.js";

const stored = new JsonMemory("session");
/** `{route, body}` of a sign-in whose answer has not come. The same request gets the same one. */
const attempt = new JsonMemory("sign-in-attempt");
/** The ids of devices that were signed out here, of which the server has not been told yet. */
const ending = new JsonMemory("signed-out");

export function storedSession() {
  const session = stored.value;
  return session?.userId && session.token ? session : null;
}

export function unfinishedAttempt() {
  return attempt.value;
}

/** Trades a link's code for a session, which takes the stored one's place. */
export async function redeem(route, fields) {
  const earlier = unfinishedAttempt()?.body;
  const requestId = earlier?.code === fields.code ? earlier.request_id : newRequestId();
  const body = { ...fields, request_id: requestId };
  attempt.value = { route, body };
  const answer = await callPublic(route, body).catch((error) => {
    if (!error.temporary) attempt.value = null;
    throw error;
  });
  const { user_id: userId, token, device_id: deviceId, account } = answer;
  const replaced = storedSession();
  const session = { userId, token, deviceId, account };
  stored.value = session;
  attempt.value = null;
  // Not waited for, so that the page has let go of that session before the server refuses it.
  if (replaced) endDevice(replaced);
  return session;
}

/** Resolves to whether the server has ended its token yet. */
export function signOut(session) {
  forgetSession();
  return endDevice(session);
}

export function forgetSession() {
  stored.value = null;
}

/** Tells the server of devices that were signed out while it was out of reach. */
export async function finishSigningOut() {
  for (const id of ending.value ?? []) {
    const error = await callPublic("sign-out", { device_id: id }).catch((failure) => failure);
    if (error instanceof ApiError && error.temporary) return false;
    const rest = (ending.value ?? []).filter((other) => other !== id);
    ending.value = rest.length ? rest : null;
  }
  return true;
}

/** Tells of another tab's signing in or out. */
export function onSessionChange(listener) {
  addEventListener("storage", ({ key }) => {
    if (key === "tasktalk.session" || key === null) listener();
  });
}

/** Only the device's id is kept for this. It can end the token, but not stand in for it. */
function endDevice({ deviceId }) {
  if (deviceId) ending.value = [...(ending.value ?? []), deviceId];
  return finishSigningOut();
}
