// The rows of a view, as data. An entry is `{key, task, heading}`, and what a Row shows around it.

import { t } from "../labels/labels.js";
import { dueOf, today } from "./dates.js";
import { memberName } from "./names.js";

export function entriesOf(view, { store, agenda, userId, query, showsDone, onlyMine }) {
  const all = [...store.tasks.values()];
  const later = view.isAgenda ? all.flatMap((task) => agenda.laterOf(task)) : [];
  let tasks = all.concat(later).filter(view.filter(query)).sort(view.order);
  if (view.isAgenda && onlyMine) tasks = tasks.filter((task) => isMine(task, userId));
  const open = tasks.filter((task) => !task.done);
  const done = showsDone ? tasks.filter((task) => task.done).reverse() : [];
  const day = today();

  function entryOf(task, place) {
    const list = store.lists.get(task.list_id);
    const isShared = list?.members.length > 1;
    return {
      key: task.isLater ? `${task.id}@${task.due}` : task.id,
      task,
      today: day,
      isTicked: task.done,
      home: view.list ? "" : list?.name,
      parent: place.depth ? "" : store.tasks.get(task.parent_id)?.title,
      assignee: isShared && (task.assignee === userId ? t`You` : memberName(list, task.assignee)),
      author: task.added_by !== userId && memberName(list, task.added_by),
      ...place,
    };
  }

  const places = view.list ? nested(open, view) : open.map((task) => [task, view.group(task)]);
  return [
    ...places.map(([task, place]) => entryOf(task, place)),
    ...done.map((task) => entryOf(task, { heading: t`Completed` })),
  ];
}

/** What has been given to nobody is anybody's. */
function isMine(task, userId) {
  return (task.assignee ?? userId) === userId;
}

/** Puts steps under their parents. Tasks with the same `run` differ only in manual order. */
function nested(tasks, view) {
  const steps = new Map(tasks.map((task) => [task.id, []]));
  const tops = [];
  for (const task of tasks) (steps.get(task.parent_id) ?? tops).push(task);
  const place = (task, heading, depth, above) => [
    [task, { heading, depth, run: `${above} ${dueOf(task)?.start}` }],
    ...steps.get(task.id).flatMap((step) => place(step, heading, depth + 1, task.id)),
  ];
  return tops.flatMap((task) => {
    const { heading } = view.group(task);
    return place(task, heading, 0, heading);
  });
}
