// The form that opens in a task's row.

import { element } from "../dom.js";
import { button, field } from "../shell/parts.js";
import { dueOf, toDue } from "./dates.js";
import { leadChoices } from "./leads.js";
import { describeRepeat } from "./repeats.js";
import { PRIORITIES } from "./row.js";

/** `save` gets only the fields that were changed, so that another member's edits are kept. */
export function taskEditor(task, lists, { save, remove, cancel }) {
  const controls = controlsFor(task, lists);
  const form = element(
    "form",
    { class: "editor", "aria-label": "Edit task" },
    field("Title", controls.title, "wide"),
    field("Notes", controls.notes, "wide"),
    field("Date", controls.day),
    field("Time", controls.time),
    field("Priority", controls.priority),
    field("List", controls.list),
    field("Remind early", controls.lead),
    ...(task.repeat ? [field("Repeat", controls.repeat)] : []),
    element(
      "div",
      { class: "actions" },
      button({ class: "danger" }, remove, "Delete"),
      button({}, cancel, "Cancel"),
      element("button", { class: "primary" }, "Save"),
    ),
  );
  const offerLead = () => (controls.lead.disabled = !controls.day.value && !controls.time.value);
  offerLead();
  form.addEventListener("input", offerLead);
  const before = read(controls, task);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const now = Object.entries(read(controls, task));
    save(Object.fromEntries(now.filter(([name, value]) => value !== before[name])));
  });
  form.addEventListener("keydown", (event) => event.key === "Escape" && cancel());
  return form;
}

function controlsFor(task, lists) {
  const due = dueOf(task);
  const repeats = task.repeat ? [[task.repeat, describeRepeat(task.repeat)]] : [];
  const title = { dir: "auto", required: "", pattern: ".*\\S.*", maxlength: 4000 };
  return {
    title: control("input", title, task.title),
    notes: control("textarea", { dir: "auto", rows: 2, maxlength: 50_000 }, task.notes),
    day: control("input", { type: "date", min: "1900-01-01", max: "2999-12-31" }, due?.day),
    time: control("input", { type: "time" }, due?.time),
    priority: select([["", "None"], ...Object.entries(PRIORITIES)], task.priority),
    list: select(Array.from(lists.values(), (list) => [list.id, list.name]), task.list_id),
    lead: select([["", "No"], ...leadChoices(task.lead_minutes)], task.lead_minutes),
    repeat: select([...repeats, ["", "Does not repeat"]], task.repeat),
  };
}

function read({ title, notes, day, time, priority, list, lead, repeat }, task) {
  const dayWasCleared = task.due && !day.value;
  const due = dayWasCleared ? null : toDue(day.value, time.value);
  return {
    title: title.value.trim(),
    notes: notes.value.trim() || null,
    due,
    priority: priority.value || null,
    list_id: Number(list.value),
    lead_minutes: (due && Number(lead.value)) || null,
    repeat: repeat.value || null,
  };
}

function control(tag, attributes, value, ...children) {
  return Object.assign(element(tag, attributes, ...children), { value: value ?? "" });
}

function select(choices, chosen) {
  const options = choices.map(([value, name]) => element("option", { value }, name));
  return control("select", {}, chosen, ...options);
}
