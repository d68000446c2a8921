// The ways between views: a sidebar, and on a narrow screen a row of tabs.

import { element } from "../dom.js";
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
    this.point(listKey(list.id), list.name, list.members.length > 1 ? "people" : "list");
  }

  mark(currentKey, count) {
    this.node.ariaCurrent = this.key === currentKey ? "page" : null;
    const text = count ? count.toLocaleString("en") : "";
    if (text !== this.#count.textContent) this.#count.textContent = text;
  }
}

const linkTo = (name) => new Link(name.toLowerCase(), name);
const nodesOf = (links) => Array.from(links, (link) => link.node);

export class Sidebar {
  #fixed = ["Search", "Today", "Upcoming"].map(linkTo);
  #links = new Map();
  #lists = element("div");

  constructor({ newList, settings, signOut }) {
    const action = (name, iconName, act) => button({ class: "quiet" }, act, icon(iconName), name);
    const logo = element("img", { src: "/static/icon.svg", alt: "", width: 24, height: 24 });
    this.node = element(
      "header",
      { class: "sidebar" },
      element("h1", { class: "brand" }, logo, "TaskTalk"),
      element(
        "nav",
        { "aria-label": "Views" },
        ...nodesOf(this.#fixed),
        element("h2", {}, "Lists"),
        this.#lists,
        action("New list", "add", newList),
      ),
      action("Settings", "settings", settings),
      action("Sign out", "leave", signOut),
    );
  }

  render(store, currentKey) {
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
  #links = [linkTo("Chat"), linkTo("Today"), this.#list, linkTo("Browse")];
  node = element("nav", { class: "tabs", "aria-label": "Tabs" }, ...nodesOf(this.#links));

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
