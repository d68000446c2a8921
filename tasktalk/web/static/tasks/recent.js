import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { userMemory } from "../memory.js";
import { icon } from "../shell/icons.js";
import { button, words } from "../shell/parts.js";
import { ask } from "../store/ask.js";
import { fold } from "./views.js";

const MAX_SHOWN = 30;

/** What was lately bought from a shopping list, to add again with a tap. */
export class RecentItems {
  node = element("div", { class: "chips recent", role: "group", "aria-label": t`Add again` });
  #session;
  #store;
  #actions;
  #listId;
  #titles = new Map();

  constructor(session, store, actions) {
    this.#session = session;
    this.#store = store;
    this.#actions = actions;
  }

  /** The row is made when the list opens, and then stays put, so that none moves under a finger. */
  show({ list, isShopping }) {
    const listId = isShopping ? list.id : undefined;
    if (listId !== this.#listId) {
      this.#listId = listId;
      this.#titles.clear();
      this.node.replaceChildren();
      if (listId) this.#load(listId);
    }
    if (!this.#titles.size) return;
    const open = this.#openTitles();
    for (const [key, chip] of this.#titles) chip.disabled = open.has(key);
  }

  async #load(listId) {
    const memory = userMemory(this.#session, `recent-${listId}`);
    this.#offer(memory.value ?? []);
    const page = await ask(this.#session, "GET", `history?list_id=${listId}`).catch(() => null);
    if (!page || listId !== this.#listId) return;
    memory.value = [...new Set(page.entries.map((entry) => entry.title))];
    this.#offer(memory.value);
  }

  #offer(titles) {
    const open = this.#openTitles();
    for (const title of titles) {
      const key = fold(title);
      if (open.has(key) || this.#titles.has(key) || this.#titles.size >= MAX_SHOWN) continue;
      const add = () => this.#actions.add({ title, list_id: this.#listId });
      const chip = button({ "aria-label": t`Add ${title} again` }, add, icon("add"), words(title));
      this.#titles.set(key, this.node.appendChild(chip));
    }
  }

  #openTitles() {
    const tasks = [...this.#store.tasks.values()];
    const open = tasks.filter((task) => task.list_id === this.#listId && !task.done);
    return new Set(open.map((task) => fold(task.title)));
  }
}
