// Due dates as this device's clock sees them. A day is "2027-03-05", and a time is "19:00".

import { isolated, locale, t } from "../labels/labels.js";

export const format = (options) => new Intl.DateTimeFormat(locale, options).format;
export const asTime = format({ hour: "numeric", minute: "2-digit" });
const asDay = format({ weekday: "short", day: "numeric", month: "short" });
export const asDayAndYear = format({ day: "numeric", month: "short", year: "numeric" });
const asLongDay = format({ weekday: "long", day: "numeric", month: "long" });
const NEAR_DAYS = [t`Yesterday`, t`Today`, t`Tomorrow`];

const dues = new WeakMap();
const pad = (number) => String(number).padStart(2, "0");
const dayOf = (date) => `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
export const noonOf = (day) => new Date(`${day}T12:00`);

export function today(daysLater = 0) {
  const date = new Date();
  date.setDate(date.getDate() + daysLater);
  return dayOf(date);
}

/** `{day, time, start}` or null. A task with no time has its day's start. */
export function dueOf(task) {
  if (!task.due) return null;
  if (!dues.has(task)) dues.set(task, parseDue(task.due));
  return dues.get(task);
}

export function parseDue(due) {
  if (!due.includes("T")) return { day: due, time: "", start: Date.parse(`${due}T00:00`) };
  const date = new Date(due);
  const time = `${pad(date.getHours())}:${pad(date.getMinutes())}`;
  return { day: dayOf(date), time, start: date.getTime() };
}

/** What the API takes for a day and a time, either of which may be empty. */
export function toDue(day, time) {
  return time ? new Date(`${day || today()}T${time}`).toISOString() : day || null;
}

export function isLate(task) {
  const due = dueOf(task);
  if (task.done || !due) return false;
  return due.time ? due.start < Date.now() : due.day < today();
}

export function describeDay(day) {
  const near = NEAR_DAYS.find((_, at) => today(at - 1) === day);
  const isThisYear = day.slice(0, 4) === today().slice(0, 4);
  return near ?? (isThisYear ? asDay : asDayAndYear)(noonOf(day));
}

export function describeToday() {
  return asLongDay(new Date());
}

/** Leaves out the day if it is `givenDay`, which a heading has said already. */
export function describeDue({ day, time, start }, givenDay) {
  if (day === givenDay) return time && isolated(asTime(start));
  return time ? t`${describeDay(day)}, ${asTime(start)}` : describeDay(day);
}
