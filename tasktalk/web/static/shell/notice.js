import { icon } from "./icons.js";
import { button } from "./parts.js";

const notice = document.getElementById("notice");
const NOT_LOADED = "That could not be loaded. Check your connection, then reload the page.";

/** For an `import()` that fails. */
export function notifyNotLoaded() {
  notify(NOT_LOADED);
}

/** Says what went wrong, across the top of the page. With no message, clears it. */
export function notify(message) {
  if (!message) return notice.replaceChildren();
  const dismiss = { class: "quiet", "aria-label": "Dismiss" };
  notice.replaceChildren(message, button(dismiss, () => notify(), icon("close")));
}
