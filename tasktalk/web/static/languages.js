// What the page needs to know of each language that a reply can be in.

const LANGUAGES = {
  en: { tag: "en", yes: "Yes", no: "No" },
  ur: { tag: "ur", yes: "ہاں", no: "نہیں" },
  roman_ur: { tag: "ur-Latn", yes: "Haan", no: "Nahi" },
};

export function languageOf(reply) {
  return LANGUAGES[reply.language] ?? LANGUAGES.en;
}

/** For a person's words, which come with no language. */
export function tagByScript(text) {
  return /^\P{L}*\p{Script=Arabic}/u.test(text) ? "ur" : "en";
}
