import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { setDirection } from "../labels/script.js";
import { button, setWords } from "../shell/parts.js";

const BRIEF_CHARS = 200;
/** Only web addresses. Punctuation after one belongs to the sentence. */
const LINK = /(https?:\/\/(?:\([^\s()]*\)|[^\s<>"()])*(?:\([^\s()]*\)|[^\s<>"().,;:!?'’”۔،]))/i;

/** The start of a task's notes, which opens out to all of them. */
export function notesView(notes) {
  const whole = element("div", { class: "whole", hidden: "" });
  const brief = setWords(element("span"), notes.slice(0, BRIEF_CHARS));
  const toggle = button({ class: "quiet", "aria-expanded": "false" }, turn, brief);

  function turn() {
    const opens = whole.hidden;
    whole.hidden = !opens;
    toggle.ariaExpanded = String(opens);
    toggle.replaceChildren(opens ? t`Hide notes` : brief);
    if (!whole.firstChild) whole.append(...notes.split("\n").map(lineWithLinks));
  }

  return element("div", { class: "notes" }, toggle, whole);
}

function lineWithLinks(line) {
  const link = (href) =>
    element("a", { href, target: "_blank", rel: "noreferrer", dir: "ltr" }, href);
  const pieces = line.split(LINK);
  const prose = pieces.filter((_, at) => at % 2 === 0).join(" ");
  const nodes = pieces.map((piece, at) => (at % 2 ? link(piece) : piece));
  return setDirection(element("p", {}, ...nodes), prose);
}
