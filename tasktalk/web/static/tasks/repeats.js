// Words for all of an RRULE.

import { language, series, t } from "../labels/labels.js";
import { asDayAndYear, asTime, format } from "./dates.js";

export const WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

const WORKING_DAYS = "MO,TU,WE,TH,FR";
const EVERY = {
  HOURLY: (count) => (count === 1 ? t`Every hour` : t`Every ${count} hours`),
  DAILY: (count) => (count === 1 ? t`Every day` : t`Every ${count} days`),
  WEEKLY: (count) => (count === 1 ? t`Every week` : t`Every ${count} weeks`),
  MONTHLY: (count) => (count === 1 ? t`Every month` : t`Every ${count} months`),
  YEARLY: (count) => (count === 1 ? t`Every year` : t`Every ${count} years`),
};
const PLACES = { 1: t`first`, 2: t`second`, 3: t`third`, 4: t`fourth`, 5: t`fifth`, "-1": t`last` };
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const asWeekday = format({ weekday: "short" });
const asMonth = format({ month: "long" });

export function partsOf(rule) {
  return Object.fromEntries(rule.split(";").map((part) => part.split("=")));
}

export function weekdayName(code) {
  return asWeekday(new Date(2024, 0, 1 + WEEKDAYS.indexOf(code))); // that year began on a Monday
}

/** `start` is the task's due time, whose minute the rule may leave unsaid. */
export function describeRepeat({ repeat, repeat_from: from }, start = new Date(2024, 0)) {
  const parts = partsOf(repeat);
  const each = (name, say) => series(parts[name].split(",").map((value) => say(Number(value))));
  let text = describeDays(parts);
  if (parts.BYYEARDAY) text = t`${text} on the ${each("BYYEARDAY", place)} day`;
  if (parts.BYWEEKNO) text = t`${text} in the ${each("BYWEEKNO", place)} week`;
  if (parts.BYMONTH) text = t`${text} in ${each("BYMONTH", (n) => asMonth(new Date(2024, n - 1)))}`;
  if (parts.BYHOUR) text = t`${text} at ${series(timesOfDay(parts, new Date(start)))}`;
  if (from === "done") text = t`${text}, counted from when it is done`;
  if (parts.COUNT) text = t`${text}, ${Number(parts.COUNT)} times in all`;
  return parts.UNTIL ? t`${text}, until ${asDayAndYear(lastDay(parts.UNTIL))}` : text;
}

export function lastDay(until) {
  const iso = until.replace(/^(....)(..)(..)/, "$1-$2-$3").replace(/T(..)(..)/, "T$1:$2:");
  return new Date(iso.includes("T") ? iso : `${iso}T12:00`);
}

function describeDays({ FREQ, INTERVAL = "1", BYDAY, BYMONTHDAY, BYSETPOS, BYHOUR }) {
  const every = EVERY[FREQ](Number(INTERVAL));
  const weekdays = BYDAY && series(BYDAY.split(",").map(describeWeekday));
  const dates = BYMONTHDAY && series(BYMONTHDAY.split(",").map(describeDate));
  const days = weekdays && dates ? t`${weekdays} that is ${dates}` : weekdays || dates;
  if (!days) return every;
  if (BYSETPOS && !BYHOUR) {
    const places = series(BYSETPOS.split(",").map(place));
    if (BYDAY === WORKING_DAYS) return t`${every} on the ${places} weekday`;
    return t`${every} on the ${places} of ${days}`;
  }
  const isWeekly = INTERVAL === "1" && !dates && ["DAILY", "WEEKLY"].includes(FREQ);
  if (isWeekly) return BYDAY === WORKING_DAYS ? t`Every weekday` : t`Every ${days}`;
  return t`${every} on ${days}`;
}

function describeWeekday(code) {
  const name = weekdayName(code.slice(-2));
  return code.length > 2 ? t`the ${place(code.slice(0, -2))} ${name}` : name;
}

function describeDate(day) {
  return day > 0 ? t`the ${nth(day)}` : t`the ${place(day)} day`;
}

function place(number) {
  return PLACES[number] ?? (number > 0 ? nth(number) : t`${nth(-number)} last`);
}

function nth(number) {
  return `${number}${language === "en" ? ENDINGS[ordinals.select(number)] : ""}`;
}

/** A rule crosses each hour with each minute, and BYSETPOS picks among those. */
function timesOfDay({ BYHOUR, BYMINUTE, BYSETPOS }, start) {
  const minutes = BYMINUTE?.split(",") ?? [start.getMinutes()];
  const at = (hour) => minutes.map((minute) => asTime(new Date(2024, 0, 1, hour, minute)));
  const crossed = BYHOUR.split(",").flatMap(at);
  const picked = BYSETPOS?.split(",").map((n) => crossed.at((n - (n > 0)) % crossed.length));
  return [...new Set(picked ?? crossed)];
}
