// Which way a person's own words run. The first letter can't tell: "Panadol لانا" is Urdu.

const URDU_WORD = /\p{Script=Arabic}+/gu;
const LATIN_WORD = /\p{Script=Latin}+/gu;
/** A postposition, or a verb at the end. English borrows Urdu's nouns, but never these. */
const URDU_GRAMMAR = /(^|\s)(کو|کا|کی|کے|سے|میں|پر)(\s|$)|(نا|نی|نے|ہے|یں|ؤ|کرو|\sدو|\sلو)\P{L}*$/u;

/** `rtl` or `ltr`, or undefined if there are no letters to go by. */
export function directionOf(text) {
  const [urdu, latin] = [URDU_WORD, LATIN_WORD].map((word) => text.match(word)?.length ?? 0);
  if (!urdu) return latin ? "ltr" : undefined;
  if (urdu > latin || (latin < 4 * urdu && URDU_GRAMMAR.test(text))) return "rtl";
  return urdu === latin && /^\P{L}*\p{Script=Arabic}/u.test(text) ? "rtl" : "ltr";
}

/** Gives an element the direction and typeface of these words. */
export function setDirection(node, words) {
  const direction = directionOf(words);
  node.dir = direction ?? "auto";
  if (direction) node.lang = direction === "rtl" ? "ur" : "en";
  else node.removeAttribute("lang");
  return node;
}

/** Keeps each text box that has a `dir` running the way of what is typed in it. */
export function followTyping() {
  addEventListener("input", ({ target }) => {
    if (target.dir && "selectionStart" in target) target.dir = directionOf(target.value) ?? "auto";
  });
}
