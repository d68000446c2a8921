// What each view holds. A view has a `key`, which is its address, a `title`, and:
//   filter(query)  a test of whether a task belongs, done or not
//   group(task)    the heading that it goes under, and the `day` which that heading gives
//   order(a, b)    how its tasks are sorted
//   fresh()        the fields of a task that is added there

import { t } from "../labels/labels.js";
import { describeDay, dueOf, today } from "./dates.js";
import { AISLES } from "./names.js";

const NO_HEADING = { heading: "" };
const AISLE_ORDER = Object.keys(AISLES);

const TODAY = {
  key: "today",
  title: t`Today`,
  empty: t`Nothing is due today.`,
  prompt: t`Add a task for today`,
  isAgenda: true,
  filter() {
    const day = today();
    return (task) => dueOf(task)?.day <= day;
  },
  group(task) {
    const { day } = dueOf(task);
    return day < today() ? { heading: t`Overdue` } : { heading: t`Today`, day };
  },
  order: byDue,
  fresh: () => ({ due: today() }),
};

const UPCOMING = {
  key: "upcoming",
  title: t`Upcoming`,
  empty: t`Nothing is due after today.`,
  prompt: t`Add a task for tomorrow`,
  isAgenda: true,
  filter() {
    const day = today();
    return (task) => dueOf(task)?.day > day;
  },
  group(task) {
    const { day } = dueOf(task);
    return { heading: describeDay(day), day };
  },
  order: byDue,
  fresh: () => ({ due: today(1) }),
};

const SEARCH = {
  key: "search",
  title: t`Search`,
  empty: t`No open task matches.`,
  filter(query) {
    const words = fold(query).split(/\s+/).filter(Boolean);
    return (task) => words.length > 0 && words.every((word) => textOf(task).includes(word));
  },
  group: () => NO_HEADING,
  order: byDue,
};

const SHOPPING = {
  prompt: t`Add an item`,
  isShopping: true,
  group: (task) => ({ heading: AISLES[task.aisle ?? "other"] }),
  order: (a, b) => aislePlace(a) - aislePlace(b) || byDue(a, b),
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
    empty: t`Nothing is left on this list.`,
    prompt: t`Add a task`,
    filter: () => (task) => task.list_id === list.id,
    group: () => NO_HEADING,
    order: byDue,
    fresh: () => ({ list_id: list.id }),
    ...(list.kind === "shopping" && SHOPPING),
  };
}

/** Soonest first, then as arranged. A task in a copy from an earlier release has no position. */
function byDue(a, b) {
  const start = (task) => dueOf(task)?.start ?? Number.MAX_SAFE_INTEGER;
  return start(a) - start(b) || (a.position ?? a.id) - (b.position ?? b.id);
}

function aislePlace(task) {
  return AISLE_ORDER.indexOf(task.aisle ?? "other");
}

const texts = new WeakMap();

function textOf(task) {
  const labels = (task.labels ?? []).map((label) => `@${label}`);
  if (!texts.has(task)) texts.set(task, fold([task.title, task.notes, ...labels].join(" ")));
  return texts.get(task);
}

/** Without case, accents or vowel marks, and with Arabic keyboards' letters as Urdu's. */
export function fold(text) {
  const bare = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return bare.replaceAll("ي", "ی").replaceAll("ك", "ک");
}
