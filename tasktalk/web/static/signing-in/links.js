// Follows a sign-in link or an invitation.

import { callPublic } from "../api.js";
import { confirm } from "../dialog.js";
import { t } from "../labels/labels.js";
import { redeem, storedSession, unfinishedAttempt } from "./session.js";

/** Whether the address is a sign-in link or an invitation. */
export function arrivedByLink() {
  const link = readLink();
  return link.has("code") || link.has("invite");
}

/**
 * Resolves to the new session, or to null if the person would rather not.
 * The link's code leaves the address bar and the history first.
 */
export async function followLink() {
  const link = readLink();
  history.replaceState(null, "", location.pathname + location.search);
  const code = link.get("code") ?? link.get("invite");
  const earlier = unfinishedAttempt();
  if (earlier?.body.code === code) return redeem(earlier.route, earlier.body);
  if (link.has("invite")) return (await import("./joining.js")).askToJoin(code);
  return (await mayReplaceSession(code)) ? redeem("sign-in", { code }) : null;
}

function readLink() {
  return new URLSearchParams(location.hash.slice(1));
}

async function mayReplaceSession(code) {
  const current = storedSession();
  if (!current) return true;
  const { id, name } = await callPublic("sign-in-link", { code });
  if (id === current.userId) return true;
  const detail = t`This link is for ${name}. Whoever is signed in here now will be signed out, and
    will need a new link to come back.`;
  return confirm(t`Sign in as ${name}?`, detail, t`Sign in as ${name}`);
}
