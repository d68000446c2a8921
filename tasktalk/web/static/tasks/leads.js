// How long ahead of its due time a task rings, in minutes.

const UNITS = { week: 10_080, day: 1440, hour: 60, minute: 1 };
const USUAL = [10, 30, 60, 120, 1440, 2880, 10_080];

export function describeLead(minutes) {
  const [unit, size] = Object.entries(UNITS).find(([, each]) => minutes % each === 0);
  const count = minutes / size;
  return `${count} ${unit}${count === 1 ? "" : "s"} before`;
}

/** The usual leads and the task's own, which may have been set in words. */
export function leadChoices(current) {
  const leads = new Set(current ? [...USUAL, current] : USUAL);
  return [...leads].sort((a, b) => a - b).map((minutes) => [minutes, describeLead(minutes)]);
}
