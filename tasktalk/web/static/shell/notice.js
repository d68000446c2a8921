// Tells of what went wrong.

import { ApiError, traffic } from "../api.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { dismissButton } from "./parts.js";

const notice = document.getElementById("notice");

/** Shows a sentence or an error across the top of the page. With neither, clears it. */
export function notify(problem) {
  if (!problem) return notice.replaceChildren();
  const words = element("span", {}, problem);
  if (problem instanceof Error) showProblem(words, problem);
  notice.replaceChildren(words, dismissButton(() => notify()));
}

/** Writes an ApiError into an element, which stops saying "can't be reached" once it can be. */
export function showProblem(node, error) {
  if (!(error instanceof ApiError)) throw error;
  node.textContent = error.message;
  const update = () => node.textContent === error.message && (node.textContent = error.afterwards);
  traffic.addEventListener("reached", update, { once: true });
}

/** For an `import()` that fails. */
export function notifyNotLoaded() {
  notify(t`That could not be loaded. Reload the page when you are online.`);
}
