// The ways between views: a sidebar, and on a narrow screen a row of tabs.

import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { dueOf, today } from "../tasks/dates.js";
import { listKey } from "../tasks/views.js";
import { icon } from "./icons.js";
import { arrange, button, setWords } from "./parts.js";

class Link {
  #name = element("span", { class: "name" });
  // The view's heading gives the count to screen readers.
  #count = element("span", { class: "count", "aria-hidden": "true" });
  #icon;

  constructor(key, name, iconName = key) {
    this.node = element("a", {}, element("span"), this.#name, this.#count);
    this.point(key, name, iconName);
  }

  point(key, name, iconName) {
    this.key = key;
    this.node.href = `#${key}`;
    if (name !== this.#name.textContent) setWords(this.#name, name);
    if (iconName !== this.#icon) this.node.firstChild.replaceWith(icon(iconName));
    this.#icon = iconName;
  }

  pointAtList(list) {
    const usual = list.members.length > 1 ? "people" : "list";
    this.point(listKey(list.id), list.name, list.kind === "shopping" ? "cart" : usual);
  }

  mark(currentKey, count) {
    this.node.ariaCurrent = this.key === currentKey ? "page" : null;
    const text = count ? count.toLocaleString("en") : "";
    if (text !== this.#count.textContent) this.#count.textContent = text;
  }
}

const nodesOf = (links) => Array.from(links, (link) => link.node);

export class Sidebar {
  #fixed = [
    new Link("search", t`Search`),
    new Link("today", t`Today`),
    new Link("upcoming", t`Upcoming`),
  ];
  #links = new Map();
  #lists = element("div");
  #who = element("p", { class: "hint who" });

  constructor({ newList, history, deleted, settings, signOut }) {
    const action = (name, iconName, act) => button({ class: "quiet" }, act, icon(iconName), name);
    const logo = element("img", { src: "/static/icon.svg", alt: "", width: 24, height: 24 });
    this.node = element(
      "header",
      { class: "sidebar" },
      element("h1", { class: "brand" }, logo, "TaskTalk"),
      this.#who,
      element(
        "nav",
        { "aria-label": t`Views` },
        ...nodesOf(this.#fixed),
        element("h2", {}, t`Lists`),
        this.#lists,
        action(t`New list`, "add", newList),
      ),
      action(t`History`, "earlier", history),
      action(t`Recently deleted`, "delete", deleted),
      action(t`Settings`, "settings", settings),
      action(t`Sign out`, "leave", signOut),
    );
  }

  render(store, currentKey) {
    this.#who.textContent = store.userName ? t`Signed in as ${store.userName}` : "";
    const links = new Map();
    // A list that someone shared can be older than the user's own To-do.
    const toDoFirst = [...store.lists.values()].sort((a, b) => b.is_default - a.is_default);
    for (const list of toDoFirst) {
      const link = this.#links.get(list.id) ?? new Link("list", "");
      link.pointAtList(list);
      links.set(list.id, link);
    }
    this.#links = links;
    arrange(this.#lists, nodesOf(links.values()));
    const counts = openCounts(store.tasks);
    for (const link of [...this.#fixed, ...links.values()]) link.mark(currentKey, counts[link.key]);
  }
}

/** The third tab is the list that was last opened or talked about. */
export class Tabs {
  #list = new Link("list", "");
  #links = [
    new Link("chat", t`Chat`),
    new Link("today", t`Today`),
    this.#list,
    new Link("browse", t`Browse`),
  ];
  node = element("nav", { class: "tabs", "aria-label": t`Tabs` }, ...nodesOf(this.#links));

  render(list, currentKey) {
    this.#list.node.hidden = !list;
    if (list) this.#list.pointAtList(list);
    const hasTab = this.#links.some((link) => link.key === currentKey);
    for (const link of this.#links) link.mark(hasTab ? currentKey : "browse");
  }
}

function openCounts(tasks) {
  const counts = { today: 0, upcoming: 0 };
  const day = today();
  for (const task of tasks.values()) {
    if (task.done) continue;
    const key = listKey(task.list_id);
    counts[key] = (counts[key] ?? 0) + 1;
    if (task.due) counts[dueOf(task).day <= day ? "today" : "upcoming"] += 1;
  }
  return counts;
}
