// The editor's controls for a repeat. A rule that they can't express is kept until they are used.

import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { field, setChoices } from "../shell/parts.js";
import { noonOf, parseDue, today } from "../tasks/dates.js";
import { describeRepeat, lastDay, partsOf, weekdayName, WEEKDAYS } from "../tasks/repeats.js";

const FREQUENCIES = [
  ["", t`Does not repeat`],
  ["HOURLY", t`Hourly`],
  ["DAILY", t`Daily`],
  ["WEEKLY", t`Weekly`],
  ["MONTHLY", t`Monthly`],
  ["YEARLY", t`Yearly`],
];
const BETWEEN = {
  HOURLY: t`Hours between`,
  DAILY: t`Days between`,
  WEEKLY: t`Weeks between`,
  MONTHLY: t`Months between`,
  YEARLY: t`Years between`,
};

export class RepeatFields {
  #frequency = element("select");
  #interval = element("input", { type: "number", min: 1, max: 10_000 });
  #until = element("input", { type: "date", max: "2999-12-31" });
  #monthDay = element("select");
  #weekdays = WEEKDAYS.map((value) => element("input", { type: "checkbox", value }));
  #fromDone = element("input", { type: "checkbox" });
  #summary = element("p", { class: "hint wide", role: "status" });
  #intervalLabel = element("span");
  #days = element(
    "div",
    { class: "toggles wide", role: "group", "aria-label": t`Days of the week` },
    ...this.#weekdays.map((box) => element("label", {}, box, weekdayName(box.value))),
  );
  #details = [
    field(this.#intervalLabel, this.#interval),
    field(t`Last day`, this.#until),
    element("label", { class: "wide" }, this.#fromDone, t`Count from when it is done`),
  ];
  #monthly = field(t`Day of the month`, this.#monthDay, "wide");
  nodes = [field(t`Repeat`, this.#frequency, "wide"), this.#days, this.#monthly, ...this.#details];
  /** Each control changes only its own parts of the rule. */
  #parts = {};
  #rule = null;
  #hasNoDate = false;

  constructor() {
    this.nodes.push(this.#summary);
    const onInput = (node, parts) => node.addEventListener("input", () => this.#set(parts()));
    this.#frequency.addEventListener("input", () => {
      const { UNTIL, COUNT } = this.#parts;
      this.#parts = { FREQ: this.#frequency.value, UNTIL, COUNT };
      this.#set({});
      this.#show();
    });
    onInput(this.#interval, () => ({ INTERVAL: this.#interval.value > 1 && this.#interval.value }));
    onInput(this.#until, () => ({ UNTIL: this.#until.value.replaceAll("-", ""), COUNT: "" }));
    onInput(this.#days, () => {
      const days = this.#weekdays.filter((box) => box.checked);
      return { BYDAY: days.map((box) => box.value).join() };
    });
    onInput(this.#monthDay, () => {
      const chosen = this.#monthDay.value && partsOf(this.#monthDay.value);
      return { BYDAY: "", BYMONTHDAY: "", BYSETPOS: "", ...chosen };
    });
  }

  fill({ repeat, repeat_from: from }) {
    this.#rule = repeat;
    this.#parts = repeat ? partsOf(repeat) : {};
    this.#fromDone.checked = from === "done";
    this.#show();
  }

  /** `hasNoDate` if the date has been cleared, which ends a repeat. */
  follow(due, hasNoDate) {
    const frequency = hasNoDate ? "" : this.#frequency.value;
    const { day, start } = parseDue(due ?? today());
    this.#hasNoDate = this.#frequency.disabled = hasNoDate;
    for (const node of this.#details) node.hidden = !frequency;
    for (const box of [this.#interval, this.#until]) box.disabled = !frequency;
    this.#days.hidden = frequency !== "WEEKLY";
    this.#monthly.hidden = frequency !== "MONTHLY";
    this.#intervalLabel.textContent = BETWEEN[frequency] ?? "";
    this.#offerMonthDays(noonOf(day));
    this.#summary.textContent = frequency && describeRepeat(this.read(), start);
  }

  read() {
    const repeat = this.#hasNoDate ? null : this.#rule;
    return { repeat, repeat_from: repeat && this.#fromDone.checked ? "done" : "due" };
  }

  #set(parts) {
    Object.assign(this.#parts, parts);
    this.#rule = this.#parts.FREQ ? ruleOf(this.#parts) : null;
  }

  #show() {
    const { FREQ = "", INTERVAL, BYDAY = "", UNTIL } = this.#parts;
    setChoices(this.#frequency, FREQUENCIES, FREQ);
    this.#interval.value = INTERVAL || 1;
    this.#until.value = UNTIL ? parseDue(lastDay(UNTIL).toISOString()).day : "";
    for (const box of this.#weekdays) box.checked = BYDAY.split(",").includes(box.value);
  }

  #offerMonthDays(date) {
    const { BYMONTHDAY, BYDAY, BYSETPOS } = this.#parts;
    const own = ruleOf({ BYMONTHDAY, BYDAY, BYSETPOS });
    const weekday = WEEKDAYS.at(date.getDay() - 1);
    const place = Math.ceil(date.getDate() / 7);
    const usual = [place < 5 && `BYDAY=${place}${weekday}`, `BYDAY=-1${weekday}`, "BYMONTHDAY=-1"];
    const rules = [...new Set([...usual, own].filter(Boolean))];
    const choices = rules.map((rule) => [rule, describeRepeat({ repeat: `FREQ=MONTHLY;${rule}` })]);
    setChoices(this.#monthDay, [["", t`The same date each month`], ...choices], own);
  }
}

function ruleOf(parts) {
  const given = Object.entries(parts).filter(([, value]) => value);
  return given.map((part) => part.join("=")).join(";");
}
