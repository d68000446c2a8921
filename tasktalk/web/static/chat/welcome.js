// What an empty conversation shows.

import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { languageByScript } from "./languages.js";

const EXAMPLES = [
  "Add milk and eggs to my shopping list",
  "Remind me to call the dentist at 10",
  "What’s due this week?",
  "Kal subah bijli ka bill dena yaad dilao",
  "میری فہرست دکھاؤ",
];

export function welcome(choose) {
  const examples = EXAMPLES.map((text) => {
    const { tag, dir } = languageByScript(text);
    const button = element("button", { type: "button", lang: tag, dir }, text);
    button.addEventListener("click", () => choose(text));
    return element("li", {}, button);
  });
  return element(
    "div",
    { class: "welcome" },
    element("h3", {}, t`What’s on your mind?`),
    element("p", { class: "hint" }, t`Type it, or tap the microphone and say it.`),
    element("ul", { "aria-label": t`Examples` }, ...examples),
  );
}
