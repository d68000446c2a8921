// The editor's controls, and how they stand for a task's fields.

import { element } from "../dom.js";
import { series, t } from "../labels/labels.js";
import { directionOf } from "../labels/script.js";
import { field, setChoices } from "../shell/parts.js";
import { describeDue, dueOf, toDue } from "../tasks/dates.js";
import { AISLES, describeLead, memberName, PRIORITIES } from "../tasks/names.js";
import { describeRepeat } from "../tasks/repeats.js";
import { PeopleFields } from "./people.js";
import { RepeatFields } from "./repeat.js";
import { StepFields } from "./steps.js";

const USUAL_LEADS = [10, 30, 60, 120, 1440, 2880, 10_080];
const MAX_LABELS = 20;
const MAX_LABEL_CHARS = 60;

export class TaskForm {
  #title = element("input", { required: "", pattern: ".*\\S.*", maxlength: 4000 });
  #notes = element("textarea", { rows: 2, maxlength: 50_000 });
  #day = element("input", { type: "date", min: "1900-01-01", max: "2999-12-31" });
  #time = element("input", { type: "time" });
  #labels = element("input", { placeholder: t`With commas between`, autocapitalize: "none" });
  #lead = element("select");
  #priority = element("select");
  #list = element("select");
  #aisle = element("select");
  #repeat = new RepeatFields();
  #people = new PeopleFields();
  #ending = element("p", { class: "caution wide", role: "status" });
  #steps;
  #store;
  #task;

  constructor(store, task, tickStep) {
    this.#store = store;
    this.#task = task;
    this.#steps = new StepFields(store, task, tickStep);
    this.node = element(
      "div",
      { class: "fields" },
      field(t`Title`, this.#title, "wide"),
      field(t`Notes`, this.#notes, "wide"),
      field(t`Date`, this.#day),
      field(t`Time`, this.#time),
      this.#ending,
      ...this.#repeat.nodes,
      field(t`Remind early`, this.#lead),
      field(t`Priority`, this.#priority),
      field(t`List`, this.#list),
      field(t`Aisle`, this.#aisle),
      ...this.#people.nodes,
      field(t`Labels`, this.#labels),
      ...this.#steps.nodes,
    );
    this.node.addEventListener("input", () => this.#follow());
    this.fill(task);
  }

  /** The titles of new steps. */
  get steps() {
    return this.#steps.added;
  }

  fill(task, steps = []) {
    setText(this.#title, task.title);
    setText(this.#notes, task.notes ?? "");
    setText(this.#labels, task.labels?.join(", ") ?? "");
    this.#day.value = dueOf(task)?.day ?? "";
    this.#time.value = dueOf(task)?.time ?? "";
    // The task's own lead may have been set in words.
    const leads = [...new Set([...USUAL_LEADS, task.lead_minutes || 10])].sort((a, b) => a - b);
    const leadChoices = leads.map((minutes) => [minutes, describeLead(minutes)]);
    setChoices(this.#lead, [["", t`No`], ...leadChoices], task.lead_minutes ?? "");
    setChoices(this.#priority, [["", t`None`], ...Object.entries(PRIORITIES)], task.priority ?? "");
    const lists = [...this.#store.lists.values()].sort((a, b) => b.is_default - a.is_default);
    setChoices(this.#list, lists.map(({ id, name }) => [id, name]), task.list_id);
    setChoices(this.#aisle, [["", t`Guess`], ...Object.entries(AISLES)], task.aisle ?? "");
    this.#repeat.fill(task);
    this.#people.fill(task, this.#home);
    this.#steps.fill(task, this.#home, steps);
    this.#follow();
  }

  read() {
    const due = this.#due;
    return {
      title: this.#title.value.trim() || this.#task.title,
      notes: this.#notes.value.trim() || null,
      due,
      lead_minutes: (due && Number(this.#lead.value)) || null,
      priority: this.#priority.value || null,
      list_id: this.#home.id,
      labels: this.#labelNames,
      ...(this.#home.kind === "shopping" && { aisle: this.#aisle.value || null }),
      ...this.#repeat.read(),
      ...this.#people.read(),
      ...this.#steps.read(),
    };
  }

  /** A field's label, and its value in this task as a person would read it. */
  describe(name, task) {
    const list = this.#store.lists.get(task.list_id);
    const repeat = [t`Repeat`, task.repeat && describeRepeat(task)];
    return {
      title: [t`Title`, task.title],
      notes: [t`Notes`, task.notes],
      due: [t`Date`, task.due && describeDue(dueOf(task))],
      lead_minutes: [t`Remind early`, task.lead_minutes && describeLead(task.lead_minutes)],
      priority: [t`Priority`, PRIORITIES[task.priority]],
      list_id: [t`List`, list?.name],
      labels: [t`Labels`, series(task.labels ?? [])],
      aisle: [t`Aisle`, AISLES[task.aisle]],
      repeat,
      repeat_from: repeat,
      assignee: [t`Assigned to`, memberName(list, task.assignee)],
      rota: [t`Take turns`, series((task.rota ?? []).map((id) => memberName(list, id) ?? id))],
      parent_id: [t`Step of`, this.#store.task(task.parent_id)?.title],
    }[name];
  }

  /** Not on a touch screen, where the keyboard would hide most of the form. */
  offerFocus() {
    if (!matchMedia("(pointer: coarse)").matches) this.#title.focus();
  }

  get #home() {
    return this.#store.lists.get(Number(this.#list.value)) ?? this.#store.defaultList;
  }

  get #due() {
    const dayWasCleared = this.#task.due && !this.#day.value;
    return dayWasCleared ? null : toDue(this.#day.value, this.#time.value);
  }

  get #labelNames() {
    const names = this.#labels.value.split(/[,،]/).map((name) => name.trim().replace(/^@/, ""));
    return names.filter(Boolean);
  }

  /** Brings the controls that depend on others up to date. */
  #follow() {
    const [task, due, labels] = [this.#task, this.#due, this.#labelNames];
    this.#lead.disabled = !due;
    this.#aisle.parentNode.hidden = this.#home.kind !== "shopping";
    this.#repeat.follow(due, Boolean(task.due && !due));
    this.#people.follow(this.#home, Boolean(this.#repeat.read().repeat));
    this.#steps.follow(this.#home);
    const fits = labels.length <= MAX_LABELS && labels.every((one) => one.length <= MAX_LABEL_CHARS);
    const limit = t`Give at most ${MAX_LABELS} labels, of at most ${MAX_LABEL_CHARS} letters each.`;
    this.#labels.setCustomValidity(fits ? "" : limit);
    const endings = [
      !due && task.repeat && t`Without a date, it will no longer repeat.`,
      !due && task.lead_minutes && t`Without a date, its early reminder ends.`,
    ];
    this.#ending.textContent = endings.filter(Boolean).join(" ");
  }
}

function setText(box, text) {
  Object.assign(box, { value: text, dir: directionOf(text) ?? "auto" });
}
