// Joins the conversation, the message box and the microphone.

import { Emitter, element, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { Memory, userMemory } from "../memory.js";
import { iconButton } from "../shell/icons.js";
import { notifyNotLoaded } from "../shell/notice.js";
import { Queue } from "../store/queue.js";
import { Talk } from "../voice/talk.js";
import { Chat } from "./chat.js";
import { Composer } from "./composer.js";
import { Conversation } from "./conversation.js";

/** Emits `reply` (the chat response), `unauthorised` and `notice` (an error). */
export class ChatPane extends Emitter {
  #root;
  #session;
  #current;
  #talk = new Talk();
  #composer;
  #outbox;
  #stage = element("div", { class: "chat-stage" });
  #chat;

  constructor(root, session, signal) {
    super();
    this.#root = root;
    this.#session = session;
    this.#current = new Memory("sessionStorage", `conversation.${session.userId}`);
    this.#composer = new Composer(this.#talk.button, userMemory(session, "message"));
    this.#outbox = new Queue("message", session, signal);
    const parts = [this.#header(), this.#stage, this.#talk.status, this.#composer.root];
    root.replaceChildren(element("div", { class: "chat-pane" }, ...parts));
    on(this.#composer, "say", (message) => this.#say({ message }));
    on(this.#talk, "reply", (reply) => this.emit("reply", reply));
    this.#open(this.#current.value);
  }

  get visible() {
    return this.#stage.offsetParent !== null;
  }

  focus() {
    this.#composer.offerFocus();
  }

  /** Shows a reply that came unasked. */
  announce(reply) {
    this.#chat?.announce(this.#asksElsewhere(reply) ? { ...reply, awaiting: null } : reply);
  }

  /** Whether such a reply can be seen, and answered, as things stand. */
  shows(reply) {
    return this.visible && !this.#asksElsewhere(reply);
  }

  /** Opens the conversation in which its question can be answered. */
  turnTo(reply) {
    if (!this.#asksElsewhere(reply)) return;
    this.#switchTo(reply.conversation_id);
  }

  close() {
    this.#talk.stop();
    this.#chat?.close();
    this.#chat = null;
    this.#root.replaceChildren();
  }

  #asksElsewhere(reply) {
    return Boolean(reply.awaiting) && reply.conversation_id !== this.#chat?.conversationId;
  }

  #header() {
    const action = (icon, label, act) => {
      const button = iconButton(icon, label);
      button.addEventListener("click", () => act().catch(notifyNotLoaded));
      return button;
    };
    return element(
      "div",
      { class: "chat-header" },
      element("h2", {}, t`Conversation`),
      action("options", t`Voice options`, async () => {
        const { openVoiceOptions } = await import("../voice/options.js");
        this.#talk.stop();
        openVoiceOptions(this.#talk.browserSpeech);
      }),
      action("earlier", t`Earlier conversations`, async () => {
        const { openConversations } = await import("../records/conversations.js");
        openConversations(this.#session, this.#current.value, (id) => this.#switchTo(id));
      }),
      action("add", t`New conversation`, async () => this.#switchTo(undefined)),
    );
  }

  #switchTo(id) {
    this.#open(id);
    this.focus();
  }

  /** Each conversation has its own view, so a late reply cannot land in the wrong one. */
  #open(id) {
    const view = new Conversation();
    const chat = (this.#chat = new Chat(this.#session, view, id, this.#outbox));
    this.#current.value = id;
    this.#talk.join(chat, view);
    this.#stage.replaceChildren(view.root);
    on(view, "say", (turn) => this.#say(turn));
    on(view, "suggest", (text) => this.#composer.fill(text));
    on(view, "chosen", () => this.focus());
    on(chat, "identified", (newId) => {
      if (chat === this.#chat) this.#current.value = newId;
    });
    for (const type of ["reply", "notice", "unauthorised"]) {
      on(chat, type, (detail) => this.#chat && this.emit(type, detail));
    }
  }

  #say(turn) {
    if (!this.#talk.say(turn)) this.#chat.send(turn);
  }
}
