// Joins the parts to the page, and shows the chat or how to sign in.

import { Chat } from "./chat.js";
import { Composer } from "./composer.js";
import { Conversation } from "./conversation.js";
import { on } from "./dom.js";
import { forgetSession, onSessionChange, signIn, storedSession, takeLinkCode } from "./session.js";
import { Talk } from "./voice/talk.js";

const byId = (id) => document.getElementById(id);

const conversation = new Conversation(byId("conversation"));
const composer = new Composer(byId("composer"));
const talk = new Talk(byId("talk"), byId("call-state"), conversation);
let chat = null;

function notify(message = "") {
  byId("notice").textContent = message;
}

function say(text) {
  notify();
  if (!talk.say(text)) chat.send(text);
}

function show(session, notice) {
  talk.stop();
  conversation.clear();
  chat = session && openChat(session);
  byId("chat").hidden = byId("sign-out").hidden = !session;
  byId("signed-out").hidden = Boolean(session);
  notify(notice);
  composer.offerFocus();
}

function openChat(session) {
  const opened = new Chat(session, conversation);
  on(opened, "unauthorised", () => {
    if (opened === chat) signOut("Your sign-in has ended. Open a new link to carry on.");
  });
  return opened;
}

function signOut(notice) {
  forgetSession();
  show(null, notice);
}

async function followLink(code) {
  try {
    show(await signIn(code));
  } catch (error) {
    if (chat) notify(error.message);
    else show(storedSession(), error.message);
  }
}

on(composer, "say", say);
on(conversation, "say", say);
on(conversation, "suggest", (text) => composer.fill(text));
on(conversation, "chosen", () => composer.offerFocus());
on(talk, "notice", notify);
byId("talk").addEventListener("click", () => talk.toggle(chat));
byId("sign-out").addEventListener("click", () => signOut());
onSessionChange(() => show(storedSession()));

// A link pasted into a tab that already shows the page does not load it again.
addEventListener("hashchange", () => {
  const code = takeLinkCode();
  if (code) followLink(code);
});

const firstCode = takeLinkCode();
if (firstCode) followLink(firstCode);
else show(storedSession());
