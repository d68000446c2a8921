// Which view shows what a reply is about.

import { dueOf, today } from "../tasks/dates.js";
import { listKey } from "../tasks/views.js";

/** A view's key, or undefined if the reply is about nothing that a view shows. */
export function viewOfReply({ results = [] }, lists) {
  // A read can end with a remark on other lists, so the first result that points somewhere wins.
  return results.map((result) => viewOfResult(result, lists)).find(Boolean);
}

function viewOfResult({ outcome, tasks = [], list_name: name }, lists) {
  if (outcome === "task.due") {
    return tasks.every((task) => (dueOf(task)?.day ?? "") <= today()) ? "today" : "upcoming";
  }
  if (outcome === "list.deleted" || tasks.some((task) => !task.id)) return undefined;
  const homes = new Set(tasks.map((task) => task.list_id));
  if (homes.size === 1) return listKey(tasks[0].list_id);
  const named = [...lists.values()].find((list) => list.name === name);
  return named && listKey(named.id);
}
