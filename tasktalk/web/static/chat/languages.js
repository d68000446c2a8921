// What the page needs to know of each language that a reply can be in.
// `voices` are the browser's voices that can read it, best first.

const LANGUAGES = {
  en: { tag: "en", dir: "ltr", yes: "Yes", no: "No", voices: ["en"] },
  ur: { tag: "ur", dir: "rtl", yes: "ہاں", no: "نہیں", voices: ["ur"] },
  roman_ur: { tag: "ur-Latn", dir: "ltr", yes: "Haan", no: "Nahi", voices: ["ur", "hi", "en-IN"] },
};

export function languageOf(reply) {
  return LANGUAGES[reply.language] ?? LANGUAGES.en;
}

/** For words that come with no language. An Urdu sentence often begins with an English word. */
export function languageByScript(text) {
  const count = (words) => text.match(words)?.length ?? 0;
  const isUrdu = count(/\p{Script=Arabic}+/gu) > count(/\p{Script=Latin}+/gu);
  return isUrdu ? LANGUAGES.ur : LANGUAGES.en;
}
