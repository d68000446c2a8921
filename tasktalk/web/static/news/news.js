// What comes unasked: into the conversation, onto a banner above every view, and to the desktop.

import { call, localTimezone, newRequestId } from "../api.js";
import { renderMarkdown } from "../chat/markdown.js";
import { element, on } from "../dom.js";
import { icon } from "../shell/icons.js";
import { notify } from "../shell/notice.js";
import { button, quoted } from "../shell/parts.js";
import { notifyIfHidden } from "./notifications.js";

const SNOOZE_MINUTES = 10;
const MAX_BANNERS = 20;

export class News {
  #banners = element("div", { class: "news" });
  /** By banner, the task that rang, as it was then. */
  #ringing = new WeakMap();
  #session;
  #store;
  #chat;
  #actions;
  #toast;

  constructor(container, { session, store, chat, actions, toast }) {
    this.#session = session;
    this.#store = store;
    this.#chat = chat;
    this.#actions = actions;
    this.#toast = toast;
    const styles = element("link", { rel: "stylesheet", href: "/static/news/news.css" });
    container.append(styles, this.#banners);
    on(store, "news", (reply) => this.#tell(reply));
    on(store, "change", () => this.#retire((told) => this.#isSettled(told)));
  }

  #tell(reply) {
    const words = element("div", {}, ...renderMarkdown(reply.reply));
    const text = Array.from(words.querySelectorAll("p, li"), (line) => line.textContent).join("\n");
    const rung = reply.results.filter(isRing).flatMap((result) => result.tasks);
    this.#chat.announce(reply);
    notifyIfHidden(text, `${this.#session.userId}/${reply.news_id}`);
    for (const task of rung) this.#ring(task, rung.length > 1 ? `Reminder: ${task.title}` : text);
    if (!rung.length && !this.#chat.shows(reply)) this.#point(reply, text);
  }

  #ring(task, text) {
    this.#retire((told) => told.id === task.id);
    if (this.#isSettled(task)) return;
    const done = () => this.#actions.tick(this.#store.tasks.get(task.id) ?? task, true);
    const banner = this.#add(`Reminder: ${task.title}`, text, [
      ["Done", done],
      [`Snooze ${SNOOZE_MINUTES} min`, () => this.#snooze(task)],
    ]);
    this.#ringing.set(banner, task);
  }

  #point(reply, text) {
    const show = () => {
      location.hash = "chat";
      this.#chat.turnTo(reply);
    };
    this.#add("News", text, [["Show", show]]);
  }

  async #snooze(task) {
    const body = { minutes: SNOOZE_MINUTES, timezone: localTimezone(), request_id: newRequestId() };
    await call(this.#session, "POST", `tasks/${task.id}/snooze`, body);
    const undo = () => this.#store.undo(body.request_id).catch((error) => notify(error.message));
    this.#toast.show(`Snoozed ${quoted(task.title)} for ${SNOOZE_MINUTES} minutes`, undo);
  }

  /** A choice that succeeds takes its banner away. */
  #add(label, text, choices) {
    const choose = async (work) => {
      banner.inert = true;
      try {
        await work();
        banner.remove();
      } catch (error) {
        notify(error.message);
        banner.inert = false;
      }
    };
    const buttons = choices.map(([name, work], place) =>
      button({ class: place ? "" : "primary" }, () => choose(work), name),
    );
    const dismiss = { class: "quiet", "aria-label": "Dismiss" };
    buttons.push(button(dismiss, () => banner.remove(), icon("close")));
    const banner = element(
      "section",
      { "aria-label": label },
      element("p", { dir: "auto", role: this.#chat.visible ? "note" : "alert" }, text),
      element("div", { class: "actions" }, ...buttons),
    );
    this.#banners.prepend(banner);
    this.#banners.children[MAX_BANNERS]?.remove();
    return banner;
  }

  #retire(isOver) {
    for (const banner of [...this.#banners.children]) {
      if (this.#ringing.has(banner) && isOver(this.#ringing.get(banner))) banner.remove();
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
