// The page's own words, in the language chosen on this device.

import { Memory } from "../memory.js";

const chosen = new Memory("localStorage", "language");

export const language = chosen.value ?? (/^ur\b/.test(navigator.language) ? "ur" : "en");
const isUrdu = language === "ur";
const english = navigator.languages.find((tag) => /^en(-[A-Z]{2})?$/.test(tag)) ?? "en";
/** For `Intl`. Digits stay Latin, as they are in replies. */
export const locale = isUrdu ? "ur-PK-u-nu-latn" : english;
export const direction = isUrdu ? "rtl" : "ltr";

const OTHER_SCRIPT = isUrdu ? /\p{Script=Latin}/u : /\p{Script=Arabic}/u;
const translations = isUrdu ? await (await fetch("/static/labels/ur.json")).json() : {};
const conjunction = new Intl.ListFormat(locale);

/** A tag for templates: t`Shared with ${name}` is looked up as "Shared with {0}". */
export function t(parts, ...values) {
  const key = parts.reduce((text, part, at) => `${text}{${at - 1}}${part}`).replace(/\s+/g, " ");
  return (translations[key] ?? key).replace(/\{(\d)\}/g, (_, at) => isolated(values[at]));
}

export function series(names) {
  return conjunction.format(names.map(isolated));
}

export function chooseLanguage(name) {
  chosen.value = name;
  location.reload();
}

/** Words in the other script are kept from reordering the sentence around them. */
export function isolated(value) {
  if (typeof value === "number") return value.toLocaleString("en");
  const isPlain = /^[^\u2066\u2067]*$/.test(value);
  return isPlain && OTHER_SCRIPT.test(value) ? `\u2068${value}\u2069` : value;
}
