// What each view holds. A view has a `key`, which is its address, a `title`, and:
//   filter(query)  a test of whether a task belongs, done or not
//   group(task)    the heading that it goes under, and the `day` which that heading gives
//   fresh()        the fields of a task that is added there

import { describeDay, dueOf, today } from "./dates.js";

const NO_HEADING = { heading: "" };

const TODAY = {
  key: "today",
  title: "Today",
  empty: "Nothing is due today.",
  prompt: "Add a task for today",
  filter() {
    const day = today();
    return (task) => dueOf(task)?.day <= day;
  },
  group(task) {
    const { day } = dueOf(task);
    return day < today() ? { heading: "Overdue" } : { heading: "Today", day };
  },
  fresh: () => ({ due: today() }),
};

const UPCOMING = {
  key: "upcoming",
  title: "Upcoming",
  empty: "Nothing is due after today.",
  prompt: "Add a task for tomorrow",
  filter() {
    const day = today();
    return (task) => dueOf(task)?.day > day;
  },
  group(task) {
    const { day } = dueOf(task);
    return { heading: describeDay(day), day };
  },
  fresh: () => ({ due: today(1) }),
};

const SEARCH = {
  key: "search",
  title: "Search",
  empty: "No open task matches.",
  filter(query) {
    const words = fold(query).split(/\s+/).filter(Boolean);
    return (task) => words.length > 0 && words.every((word) => textOf(task).includes(word));
  },
  group: () => NO_HEADING,
};

export const listKey = (id) => `list-${id}`;

/** Undefined if there is no such view. */
export function viewFor(key, lists) {
  const list = lists.get(Number(key.replace("list-", "")));
  if (!list) return [TODAY, UPCOMING, SEARCH].find((view) => view.key === key);
  return {
    key: listKey(list.id),
    list,
    title: list.name,
    empty: "Nothing is left on this list.",
    prompt: "Add a task",
    filter: () => (task) => task.list_id === list.id,
    group: () => NO_HEADING,
    fresh: () => ({ list_id: list.id }),
  };
}

/** Soonest first, then as added. One that is not sent yet has a negative id, and is the newest. */
export function inOrder(a, b) {
  const start = (task) => dueOf(task)?.start ?? Number.MAX_SAFE_INTEGER;
  return start(a) - start(b) || (a.id < 0) - (b.id < 0) || Math.abs(a.id) - Math.abs(b.id);
}

const texts = new WeakMap();

function textOf(task) {
  if (!texts.has(task)) texts.set(task, fold(`${task.title} ${task.notes ?? ""}`));
  return texts.get(task);
}

/** Without case, accents or vowel marks, and with Arabic keyboards' letters as Urdu's. */
function fold(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replaceAll("ي", "ی").replaceAll("ك", "ک");
}
