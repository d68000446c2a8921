// Modal dialogs. The browser keeps the focus inside one, and gives it back afterwards.
// Each has an entry in the history, so that Back closes it.

import { element } from "./dom.js";
import { t } from "./labels/labels.js";

let isGoingBack = false;

history.replaceState(null, ""); // a reload has closed any that were open
addEventListener("popstate", () => {
  if (!isGoingBack) for (const dialog of openDialogs().slice(depth()).reverse()) dialog.close();
  isGoingBack = false;
  matchHistory();
});

/** The top one is last. */
export function openDialogs() {
  return [...document.querySelectorAll("dialog[open]")];
}

/** Shows a dialog, which leaves the page when it closes. */
export function openDialog(title, ...content) {
  const close = element("button", { type: "button", class: "quiet", "aria-label": t`Close` }, "×");
  const header = element("header", {}, element("hgroup", {}, element("h2", {}, title)), close);
  const dialog = element("dialog", { "aria-label": title }, header, ...content);
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => {
    dialog.remove();
    setTimeout(matchHistory); // a dialog that opens in its place takes over its entry
  });
  document.body.append(dialog);
  dialog.showModal();
  matchHistory();
  return dialog;
}

/** Resolves to whether the person pressed the button called `verb`. */
export function confirm(question, detail, verb) {
  const choices = element(
    "form",
    { method: "dialog", class: "actions" },
    element("button", { autofocus: "" }, t`Cancel`),
    element("button", { value: "yes", class: "danger" }, verb),
  );
  const dialog = openDialog(question, element("p", {}, detail), choices);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

/** Listens for an event until the dialog closes. */
export function whileOpen(dialog, target, type, listener) {
  target.addEventListener(type, listener);
  dialog.addEventListener("close", () => target.removeEventListener(type, listener));
}

/** Goes to a view, in place of the dialog that is open. */
export function leaveDialogFor(viewKey) {
  location.replace(`#${viewKey}`);
}

function depth() {
  return history.state?.dialogs ?? 0;
}

function matchHistory() {
  if (isGoingBack) return;
  const open = openDialogs().length;
  while (depth() < open) history.pushState({ dialogs: depth() + 1 }, "");
  isGoingBack = depth() > open;
  if (isGoingBack) history.go(open - depth());
}
