// What a queued write means. It is `{id, kind, taskId, title, fields, timezone, madeAt}`, and:
//   seen    of an edit: what the person saw of the task
//   skips   of a tick: it passes over the occurrence
//   unread  of an addition: the server has yet to look for dates and such in its title
//   sent    it may have reached the server
//   held    why it is not being sent
//   steps   of a held draft from the editor: the titles of its new steps

export const BLANK = {
  version: 0,
  done: false,
  notes: null,
  priority: null,
  repeat: null,
  due: null,
  position: Number.MAX_SAFE_INTEGER,
};
export const TASK_LINKS = ["parent_id", "after_id"];

/** A write can outlast its sign-in, so it holds no more of the task than `clashes` needs. */
export function editOf(task, fields) {
  const needed = ["version", "due", "repeat", ...Object.keys(fields)];
  const seen = Object.fromEntries(needed.map((name) => [name, task[name]]));
  return { kind: "edit", taskId: task.id, title: task.title, fields, seen };
}

/** The server's tasks, as they will be once the writes have arrived. */
export function foresee(replica, writes, userId) {
  const tasks = new Map(replica.tasks);
  for (const write of writes) {
    const { kind, taskId, fields } = write;
    if (kind === "remove") tasks.delete(taskId);
    if (kind === "edit" && tasks.has(taskId)) {
      const task = { ...tasks.get(taskId), ...fields };
      if ("after_id" in fields) task.position = positionAfter(tasks.get(fields.after_id), tasks);
      tasks.set(taskId, placed(task, fields, replica.lists));
    }
    if (kind === "add" && !hasArrived(write, replica, userId)) {
      const task = { ...BLANK, ...fields, id: taskId, added_by: userId, pending: true };
      tasks.set(taskId, placed(task, fields, replica.lists));
    }
  }
  return tasks;
}

function positionAfter(earlier, tasks) {
  const low = earlier?.position ?? -Infinity;
  let high = earlier ? low + 1 : Infinity;
  for (const { position } of tasks.values()) if (position > low && position < high) high = position;
  return earlier ? (low + high) / 2 : high - 1;
}

function placed(task, fields, lists) {
  const named = (list) => list.name.toLowerCase() === fields.list.toLowerCase();
  const home =
    fields.list && !fields.list_id
      ? [...lists.values()].find(named)
      : (lists.get(task.list_id) ?? [...lists.values()].find((list) => list.is_default));
  return home ? { ...task, list: home.name, list_id: home.id } : task;
}

/** The feed can bring a new task before its answer does, and it must not show twice. */
function hasArrived({ sent, title }, replica, userId) {
  const isIt = (task) => task.id > sent.newestId && task.added_by === userId && task.title === title;
  return sent !== undefined && [...replica.tasks.values()].some(isIt);
}

/** Whether two tasks agree in a field. One instant can be written with any offset. */
export function isEqual(name, one, other) {
  const [a, b] = [one[name] ?? null, other[name] ?? null];
  if (a === b) return true;
  if (name === "due" && a?.includes("T") && b?.includes("T")) return Date.parse(a) === Date.parse(b);
  return typeof a === "object" && JSON.stringify(a ?? []) === JSON.stringify(b ?? []);
}

export function isFulfilled({ fields }, task) {
  return !("after_id" in fields) && Object.keys(fields).every((name) => isEqual(name, task, fields));
}

/** The fields that the edit would replace, and that have changed since the person saw them. */
export function clashes({ fields, seen }, task) {
  const hasChanged = (name) => !isEqual(name, task, seen);
  // A tick is for one occurrence, and would otherwise skip the next.
  if (fields.done && task.repeat) return ["due", "repeat"].filter(hasChanged);
  const names = Object.keys(fields).filter((name) => name !== "after_id");
  return names.filter((name) => hasChanged(name) && !isEqual(name, task, fields));
}

/** A later write, now that the server has answered an earlier one with `task`. */
export function rebased(later, earlier, task) {
  const links = TASK_LINKS.filter((name) => later.fields[name] === earlier.taskId);
  const fields = { ...later.fields, ...Object.fromEntries(links.map((name) => [name, task.id])) };
  if (later.taskId !== earlier.taskId) return links.length ? { ...later, fields } : later;
  const own = Object.keys(earlier.kind === "add" ? task : earlier.fields);
  const stored = Object.fromEntries(own.map((name) => [name, task[name]]));
  return { ...later, taskId: task.id, seen: { ...later.seen, ...stored } };
}
