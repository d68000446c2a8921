// Shows what an import did, or would do.

import { element } from "../dom.js";
import { isolated, series, t } from "../labels/labels.js";
import { countTasks, words } from "../shell/parts.js";
import { asDayAndYear, asTime, noonOf, parseDue } from "../tasks/dates.js";
import { describeRepeat } from "../tasks/repeats.js";

export function changesAnything({ added, new_lists }) {
  return added.count + new_lists.count > 0;
}

export function describeReport(report) {
  const { format, dry_run, added, timings, new_lists, existing_lists, skipped, left_out } = report;
  const tasks = countTasks(added.count);
  const homes = existing_lists.map(({ name, shared_with: people }) =>
    people.length ? t`${name}, shared with ${series(people)}` : name,
  );
  return [
    element("p", {}, dry_run ? t`Read as ${format}: ${tasks} to add.` : t`Added ${tasks}.`),
    ...part(t`Tasks`, added, dry_run, timings.map(describeTiming)),
    ...part(t`Your lists that gain tasks`, { count: homes.length, first: homes }, true),
    ...part(t`New lists`, new_lists, false),
    ...part(t`Skipped, as you have them already`, skipped, false),
    ...part(t`Left out or changed`, left_out, true),
  ];
}

/** With the year, so that a date that was misread shows. */
function describeTiming(timing) {
  if (!timing.due) return "";
  const { day, time, start } = parseDue(timing.due);
  const parts = [asDayAndYear(noonOf(day)), time && isolated(asTime(start))];
  return [...parts, timing.repeat && describeRepeat(timing, start)].filter(Boolean).join(" · ");
}

function part(heading, { count, first }, open, details = []) {
  if (!count) return [];
  const more = count > first.length ? [t`and ${count - first.length} more`] : [];
  const line = (text, at) =>
    element("li", {}, words(text), " ", element("small", {}, details[at] ?? ""));
  const summary = element("summary", {}, t`${heading} (${count})`);
  const lines = element("ul", { tabindex: 0 }, ...[...first, ...more].map(line));
  return [element("details", open ? { open: "" } : {}, summary, lines)];
}
