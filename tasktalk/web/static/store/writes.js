// What a queued write means. It is `{id, kind, taskId, title, fields, timezone, madeAt}`. An edit
// also has `seen`, what the person saw of the task. One that may have reached the server has `sent`.

const BLANK = { version: 0, done: false, notes: null, priority: null, repeat: null, due: null };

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
      tasks.set(taskId, placed({ ...tasks.get(taskId), ...fields }, fields, replica.lists));
    }
    if (kind === "add" && !hasArrived(write, replica, userId)) {
      const task = { ...BLANK, ...fields, id: taskId, added_by: userId, pending: true };
      tasks.set(taskId, placed(task, fields, replica.lists));
    }
  }
  return tasks;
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

export function isFulfilled({ fields }, task) {
  return Object.entries(fields).every(([name, value]) => task[name] === value);
}

/** Whether something that the edit would replace has changed since the person saw it. */
export function clashes({ fields, seen }, task) {
  const hasChanged = (name) => task[name] !== seen[name];
  // A tick is for one occurrence, and would otherwise skip the next.
  if (fields.done && task.repeat && (hasChanged("due") || hasChanged("repeat"))) return true;
  return Object.keys(fields).some((name) => hasChanged(name) && task[name] !== fields[name]);
}

/** A later write to the same task, now that the server has answered an earlier one with `task`. */
export function rebased(later, earlier, task) {
  const own = Object.keys(earlier.kind === "add" ? task : earlier.fields);
  const stored = Object.fromEntries(own.map((name) => [name, task[name]]));
  return { ...later, taskId: task.id, seen: { ...later.seen, ...stored } };
}
