// What comes unasked: into the conversation, onto a banner above every view, and to the desktop.

import { call, localTimezone, newRequestId } from "../api.js";
import { renderMarkdown } from "../chat/markdown.js";
import { element, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { setDirection } from "../labels/script.js";
import { userMemory } from "../memory.js";
import { banner } from "../shell/banner.js";
import { dismissButton, quoted } from "../shell/parts.js";
import { notifyIfHidden, rememberedPush } from "./notifications.js";

const SNOOZE_MINUTES = 10;
const MAX_BANNERS = 20;
const MAX_DISMISSED = 100;

export class News {
  #banners = element("div");
  /** By banner, the task that rang, as it was then. */
  #ringing = new WeakMap();
  #toldIds = new Set();
  #hasCaughtUp = false;
  #dismissed;
  #session;
  #store;
  #chat;
  #actions;

  constructor(container, { session, store, actions }, chat) {
    this.#session = session;
    this.#store = store;
    this.#chat = chat;
    this.#actions = actions;
    this.#dismissed = userMemory(session, "dismissed");
    container.append(this.#banners);
    on(store, "news", (reply) => this.#tell(reply, { isNew: true }));
    on(store, "change", () => this.#retire((told) => this.#isSettled(told)));
    for (const type of ["change", "status"]) on(store, type, () => this.#catchUp());
  }

  /** The feed tells each piece of news once, perhaps to another page. */
  async #catchUp() {
    if (this.#hasCaughtUp || !this.#store.loaded || this.#store.status !== "live") return;
    this.#hasCaughtUp = true;
    const answer = await call(this.#session, "GET", "news").catch(() => null);
    if (!answer) this.#hasCaughtUp = false;
    for (const reply of answer?.news ?? []) this.#tell(reply, { isNew: false });
  }

  #tell(reply, { isNew }) {
    if (this.#toldIds.has(reply.news_id)) return;
    this.#toldIds.add(reply.news_id);
    const words = element("div", {}, ...renderMarkdown(reply.reply));
    const text = Array.from(words.querySelectorAll("p, li"), (line) => line.textContent).join("\n");
    const rung = reply.results.filter(isRing).flatMap((result) => result.tasks);
    this.#chat.announce(reply);
    const isPushed = rememberedPush(this.#session).value;
    if (isNew && !isPushed) notifyIfHidden(text, `${this.#session.userId}/${reply.news_id}`);
    for (const task of rung) {
      this.#ring(task, rung.length > 1 ? t`Reminder: ${task.title}` : text, reply.news_id);
    }
    if (isNew && !rung.length && !this.#chat.shows(reply)) this.#point(reply, text);
  }

  #ring(task, text, newsId) {
    const key = `${newsId}/${task.id}`;
    this.#retire((told) => told.id === task.id);
    if (this.#isSettled(task) || this.#dismissed.value?.includes(key)) return;
    const remember = () => {
      this.#dismissed.value = [key, ...(this.#dismissed.value ?? [])].slice(0, MAX_DISMISSED);
    };
    const choices = [
      [t`Done`, () => this.#actions.tick(this.#store.task(task.id) ?? task, true)],
      [t`Snooze ${SNOOZE_MINUTES} min`, () => this.#snooze(task)],
    ];
    this.#ringing.set(this.#add(t`Reminder: ${task.title}`, text, choices, remember), task);
  }

  #point(reply, text) {
    const show = () => {
      location.hash = "chat";
      this.#chat.turnTo(reply);
    };
    this.#add(t`News`, text, [[t`Show`, show]]);
  }

  async #snooze(task) {
    const body = { minutes: SNOOZE_MINUTES, timezone: localTimezone(), request_id: newRequestId() };
    await call(this.#session, "POST", `tasks/${task.id}/snooze`, body);
    const text = t`Snoozed ${quoted(task.title)} for ${SNOOZE_MINUTES} minutes`;
    this.#actions.tellOf(text, body.request_id);
  }

  /** A choice that succeeds takes its banner away. */
  #add(label, text, choices, onDismiss) {
    const ending = (work) => async () => {
      await work?.();
      node.remove();
    };
    const role = this.#chat.visible ? "note" : "alert";
    const words = setDirection(element("p", { class: "news", role }, text), text);
    const buttons = choices.map(([name, work]) => [name, ending(work)]);
    const node = banner(label, [words], buttons, dismissButton(ending(onDismiss)));
    this.#banners.prepend(node);
    this.#banners.children[MAX_BANNERS]?.remove();
    return node;
  }

  #retire(isOver) {
    for (const node of [...this.#banners.children]) {
      if (this.#ringing.has(node) && isOver(this.#ringing.get(node))) node.remove();
    }
  }

  /** Ticked, moved or deleted since it rang, here or anywhere else. */
  #isSettled(told) {
    const task = this.#store.tasks.get(told.id);
    if (!task) return this.#store.loaded;
    const hasMoved = task.version > told.version && Date.parse(task.due) !== Date.parse(told.due);
    return task.done || hasMoved;
  }
}

function isRing({ outcome }) {
  return ["reminder.due", "reminder.ahead", "reminder.late"].includes(outcome);
}
