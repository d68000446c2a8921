import { icon } from "./icons.js";
import { button } from "./parts.js";

const notice = document.getElementById("notice");

/** Says what went wrong, across the top of the page. With no message, clears it. */
export function notify(message) {
  if (!message) return notice.replaceChildren();
  const dismiss = button({ class: "quiet", "aria-label": "Dismiss" }, () => notify(), icon("close"));
  notice.replaceChildren(message, dismiss);
}
