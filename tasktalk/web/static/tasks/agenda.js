// The occurrences of repeats after the one that is due. The server works them out.

import { localTimezone } from "../api.js";
import { Emitter } from "../dom.js";
import { userMemory } from "../memory.js";
import { ask } from "../store/ask.js";
import { dueOf, parseDue, today } from "./dates.js";

const DAYS_AT_A_TIME = 30;
const MAX_DAYS = 360;
const MAX_PAGES = 10;

/** Emits `change`. Offline, it gives those that were last read. */
export class Agenda extends Emitter {
  #session;
  #store;
  #memory;
  /** `{lastDay, series}`. A series is `{repeat, occurrences}`, by its task's id. */
  #known;
  #days = DAYS_AT_A_TIME;
  #askedAbout = null;
  #copies = new WeakMap();

  constructor(session, store) {
    super();
    this.#session = session;
    this.#store = store;
    this.#memory = userMemory(session, "agenda");
    this.#known = this.#memory.value ?? { series: {} };
  }

  /** Up to which repeats are known, if there are any. */
  get lastDay() {
    return Object.keys(this.#known.series).length > 0 ? this.#known.lastDay : undefined;
  }

  get canExtend() {
    return this.#days < MAX_DAYS;
  }

  /** Copies of the task, each with the `due` and `assignee` of one occurrence, and `isLater`. */
  laterOf(task) {
    const { repeat, occurrences } = this.#known.series[task.id] ?? {};
    if (!task.repeat || !task.due || repeat !== task.repeat) return [];
    if (!this.#copies.has(task)) {
      const later = occurrences.filter(({ due }) => parseDue(due).start > dueOf(task).start);
      const copies = later.map((one) => ({ ...task, ...one, done: false, isLater: true }));
      this.#copies.set(task, copies);
    }
    return this.#copies.get(task);
  }

  extend() {
    this.#days += DAYS_AT_A_TIME;
    this.update();
  }

  /** Reads them again if a repeat or the day has changed. */
  async update() {
    if (this.#store.status !== "live" || !this.#store.loaded) return;
    const repeats = [...this.#store.tasks.values()].filter((task) => task.repeat);
    const lastDay = today(this.#days);
    const about = [lastDay, ...repeats.map((task) => `${task.id}.${task.version}`)].join();
    if (about === this.#askedAbout) return;
    this.#askedAbout = about;
    const known = repeats.length ? await this.#read(lastDay).catch(() => null) : { series: {} };
    if (about !== this.#askedAbout) return;
    if (!known) return (this.#askedAbout = null);
    this.#known = known;
    this.#memory.value = repeats.length ? known : null;
    this.#copies = new WeakMap();
    this.emit("change");
  }

  async #read(lastDay) {
    const query = new URLSearchParams({ from: today(), to: lastDay, cursor: "" });
    if (localTimezone()) query.set("timezone", localTimezone());
    const series = {};
    for (let count = 1; ; count += 1) {
      const { occurrences, next } = await ask(this.#session, "GET", `agenda?${query}`);
      for (const { at, assignee, task } of occurrences.filter((one) => one.task.repeat)) {
        series[task.id] ??= { repeat: task.repeat, occurrences: [] };
        series[task.id].occurrences.push({ due: at, assignee });
      }
      if (!next) return { lastDay, series };
      const reached = occurrences.at(-1)?.at.slice(0, 10) ?? today();
      if (count === MAX_PAGES) return { lastDay: reached, series };
      query.set("cursor", next);
    }
  }
}
