// Shows the signed-in person's workspace, or how to sign in.

import { ApiError } from "./api.js";
import { on } from "./dom.js";
import { direction, language, t } from "./labels/labels.js";
import { followTyping } from "./labels/script.js";
import { forgetUserMemories } from "./memory.js";
import { install } from "./phone/install.js";
import { notify } from "./shell/notice.js";
import { guardTaps } from "./shell/taps.js";
import { Workspace } from "./shell/workspace.js";
import { arrivedByLink, followLink } from "./signing-in/links.js";
import { SignInScreen } from "./signing-in/screen.js";
import * as sessions from "./signing-in/session.js";
import { forgetCopies } from "./store/copy.js";
import { Queue } from "./store/queue.js";

const RETRY_SIGN_OUT_MS = 30_000;

const screen = new SignInScreen();
let workspace = null;

function show(session, notice) {
  const lastUserId = workspace?.userId;
  workspace?.close();
  workspace = session && open(session);
  if (session) screen.hide();
  else screen.show(lastUserId);
  notify(notice);
}

function open(session) {
  const opened = new Workspace(session);
  on(opened, "sign-out", async () => {
    const ending = sessions.signOut(session);
    Queue.forget(session);
    leave();
    if (await ending) return;
    const later = t`You are signed out here. This device’s sign-in ends on the server when this
      page next reaches it.`;
    notify(new ApiError(later, 0, t`You are signed out.`));
  });
  on(opened, "unauthorised", () => {
    if (opened === workspace) leave(t`Your sign-in has ended. Open a new link to carry on.`);
  });
  return opened;
}

/** Unsent writes stay, for when their user is back. */
function leave(notice) {
  show(null, notice);
  document.title = "TaskTalk";
  sessions.forgetSession();
  forgetWhatWasShown();
}

function forgetWhatWasShown() {
  forgetCopies();
  forgetUserMemories();
}

async function signIn(getSession) {
  const earlier = sessions.storedSession();
  try {
    const session = await getSession();
    if (session || !workspace) show(session ?? sessions.storedSession());
    if (session && earlier && earlier.userId !== session.userId) forgetWhatWasShown();
  } catch (error) {
    if (workspace) notify(error);
    else show(sessions.storedSession(), error); // they may have signed out meanwhile
  }
}

Object.assign(document.documentElement, { lang: language, dir: direction });
guardTaps();
followTyping();
sessions.onSessionChange(() => show(sessions.storedSession()));

// A link pasted into a tab that already shows the page does not load it again.
addEventListener("hashchange", () => {
  if (arrivedByLink()) signIn(followLink);
  else workspace?.route();
});

// The service worker says where a tapped notification leads.
navigator.serviceWorker?.addEventListener("message", ({ data }) => (location.hash = data.hash));

const attempt = sessions.unfinishedAttempt();
if (arrivedByLink()) signIn(followLink);
else if (attempt) signIn(() => sessions.redeem(attempt.route, attempt.body));
else show(sessions.storedSession());

sessions.finishSigningOut();
addEventListener("online", sessions.finishSigningOut);
setInterval(sessions.finishSigningOut, RETRY_SIGN_OUT_MS);
install();
