// What the page needs to know of each language that a reply can be in.
// `voices` are the browser's voices that can read it, best first.

import { directionOf } from "../labels/script.js";

const LANGUAGES = {
  en: { tag: "en", dir: "ltr", yes: "Yes", no: "No", voices: ["en"] },
  ur: { tag: "ur", dir: "rtl", yes: "ہاں", no: "نہیں", voices: ["ur"] },
  roman_ur: { tag: "ur-Latn", dir: "ltr", yes: "Haan", no: "Nahi", voices: ["ur", "hi", "en-IN"] },
};

export function languageOf(reply) {
  return LANGUAGES[reply.language] ?? LANGUAGES.en;
}

/** For words that come with no language. */
export function languageByScript(text) {
  return directionOf(text) === "rtl" ? LANGUAGES.ur : LANGUAGES.en;
}
