// Shows the signed-in person's workspace, or how to sign in.

import { on } from "./dom.js";
import { install } from "./phone/install.js";
import { offerPaste } from "./phone/paste.js";
import {
  arrivedByLink,
  followLink,
  forgetSession,
  onSessionChange,
  signOut,
  storedSession,
} from "./session.js";
import { notify } from "./shell/notice.js";
import { showUnsent } from "./shell/unsent.js";
import { Workspace } from "./shell/workspace.js";
import { forgetCopies } from "./store/copy.js";
import { Store } from "./store/store.js";

const signedOut = document.getElementById("signed-out");
const updateUnsent = showUnsent(signedOut);
let workspace = null;

function show(session, notice) {
  workspace?.close();
  workspace = session && open(session);
  signedOut.hidden = Boolean(session);
  updateUnsent();
  notify(notice);
}

function open(session) {
  const opened = new Workspace(session);
  on(opened, "sign-out", () => {
    signOut(session);
    leave();
    Store.forget(session);
    updateUnsent();
  });
  on(opened, "unauthorised", () => {
    if (opened === workspace) leave("Your sign-in has ended. Open a new link to carry on.");
  });
  return opened;
}

/** Unsent writes stay, for when their user is back. */
function leave(notice) {
  show(null, notice);
  document.title = "TaskTalk";
  forgetSession();
  forgetCopies();
}

async function signIn() {
  try {
    const earlier = storedSession();
    const session = await followLink();
    show(session);
    // Their sign-in has ended, so nothing of theirs should be left to read here.
    if (earlier && earlier.userId !== session.userId) forgetCopies();
  } catch (error) {
    if (workspace) notify(error.message);
    else show(storedSession(), error.message);
  }
}

onSessionChange(() => show(storedSession()));

// A link pasted into a tab that already shows the page does not load it again.
addEventListener("hashchange", () => {
  if (arrivedByLink()) signIn();
  else workspace?.route();
});

if (arrivedByLink()) signIn();
else show(storedSession());
offerPaste(signedOut);
install();
