// Words for an RRULE. One that is too intricate for them is only said to repeat.

const UNITS = { HOURLY: "hour", DAILY: "day", WEEKLY: "week", MONTHLY: "month", YEARLY: "year" };
const DAYS = { MO: "Mon", TU: "Tue", WE: "Wed", TH: "Thu", FR: "Fri", SA: "Sat", SU: "Sun" };

export function describeRepeat(rule) {
  const parts = Object.fromEntries(rule.split(";").map((part) => part.split("=")));
  const { FREQ: frequency, INTERVAL: interval = "1", BYDAY: byDay } = parts;
  const unit = UNITS[frequency];
  if (!unit) return "Repeats";
  const every = interval === "1" ? `Every ${unit}` : `Every ${interval} ${unit}s`;
  if (unit === "year") return parts.BYMONTH?.includes(",") ? "Repeats" : every;
  if (parts.BYMONTH || parts.BYMONTHDAY?.includes(",")) return "Repeats";
  if (!byDay || unit === "month") return every;
  if (unit !== "week") return "Repeats";
  const days = byDay.split(",").map((day) => DAYS[day]).join(", ");
  if (interval !== "1") return `${every} on ${days}`;
  return byDay === "MO,TU,WE,TH,FR" ? "Every weekday" : `Every ${days}`;
}
