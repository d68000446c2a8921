import { locale, t } from "../labels/labels.js";

const UNITS = [
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
];
const wording = new Intl.RelativeTimeFormat(locale);

/** "3 hours ago" or "in 7 days", for an ISO 8601 moment. */
export function fromNow(moment) {
  const secs = (Date.parse(moment) - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, length]) => Math.abs(secs) >= length) ?? [];
  if (unit) return wording.format(Math.round(secs / size), unit);
  return secs > 30 ? t`in a minute` : t`just now`;
}
