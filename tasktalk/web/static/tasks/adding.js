// The box that adds a task. The server reads dates and such in it, and each is shown as a chip.

import { localTimezone } from "../api.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { userMemory } from "../memory.js";
import { icon } from "../shell/icons.js";
import { button, quoted, words } from "../shell/parts.js";
import { ask } from "../store/ask.js";
import { describeDue, parseDue } from "./dates.js";
import { PRIORITIES } from "./names.js";
import { describeRepeat } from "./repeats.js";

const PAUSE_MS = 150;

export class AddBox {
  #box = textBox("text", t`Add a task`, { enterkeyhint: "done" });
  #chips = element("div", { class: "chips", role: "group", "aria-label": t`Read from the words` });
  #session;
  #store;
  #actions;
  #draft;
  #view;
  /** The words whose chips were refused. */
  #kept = [];
  /** `{text, fields}`: what the chips in sight come to. */
  #reading = null;
  #timer;

  constructor(session, store, actions) {
    this.#session = session;
    this.#store = store;
    this.#actions = actions;
    this.#draft = userMemory(session, "new-task");
    this.#box.value = this.#draft.value ?? "";
    const add = element("button", { class: "primary" }, t`Add`);
    const entry = element("div", { class: "entry" }, icon("add"), this.#box, add);
    this.node = element("form", { class: "adding" }, entry, this.#chips);
    this.node.addEventListener("submit", (event) => this.#add(event));
    this.#box.addEventListener("input", () => this.#typed());
  }

  get isInUse() {
    return this.#box.value !== "";
  }

  show(view) {
    const isAnother = view.key !== this.#view?.key;
    this.#view = view;
    this.node.hidden = !view.fresh;
    this.#box.placeholder = view.prompt ?? "";
    if (!isAnother) return;
    this.#showChips(null);
    this.#typed();
  }

  get #text() {
    return this.#box.value.trim();
  }

  #typed() {
    this.#draft.value = this.#box.value;
    clearTimeout(this.#timer);
    if (this.#text) return (this.#timer = setTimeout(() => this.#read(), PAUSE_MS));
    this.#kept = [];
    this.#showChips(null);
  }

  async #read() {
    const [text, kept, { key, list }] = [this.#text, this.#kept, this.#view];
    const asked = { text, kept, list_id: list?.id, timezone: localTimezone() };
    const parse = () => ask(this.#session, "POST", "tasks/parse", asked).catch(() => null);
    const found = this.#store.status === "live" && (await parse());
    if (text !== this.#text || kept !== this.#kept || key !== this.#view.key) return;
    this.#showChips(found ? { text, ...found } : null);
  }

  #showChips(reading) {
    this.#reading = reading;
    this.#chips.replaceChildren(...(reading?.parts ?? []).map((part) => this.#chip(part)));
  }

  #chip(part) {
    const name = describePart(part, this.#reading.fields);
    const label = t`${name}. Keep ${quoted(part.words)} in the title instead`;
    const refuse = () => {
      this.#kept = [...this.#kept, part.words];
      this.#reading = null;
      chip.remove();
      this.#box.focus();
      this.#read();
    };
    const chip = button({ "aria-label": label }, refuse, words(name), icon("close"));
    return chip;
  }

  /** Words that were typed faster than they were read are read on their way to the server. */
  #add(event) {
    event.preventDefault();
    const title = this.#text;
    const read = this.#reading?.text === title ? this.#reading.fields : null;
    const unread = !read && this.#store.status === "live" ? { kept: this.#kept } : undefined;
    if (title) this.#actions.add({ title, ...this.#view.fresh(), ...read }, { unread });
    this.#box.value = "";
    this.#typed();
    this.#box.focus();
  }
}

export function textBox(type, name, attributes) {
  const shared = { dir: "auto", maxlength: 4000, autocomplete: "off" };
  return element("input", { type, "aria-label": name, ...shared, ...attributes });
}

function describePart({ kind, name }, fields) {
  if (kind === "priority") return t`${PRIORITIES[fields.priority]} priority`;
  if (kind === "label") return `@${name}`;
  if (kind === "member") return t`For ${name}`;
  if (kind === "list") return t`On ${name}`;
  const due = parseDue(fields.due);
  if (!fields.repeat) return describeDue(due);
  return `${describeRepeat(fields, due.start)} · ${describeDue(due)}`;
}
