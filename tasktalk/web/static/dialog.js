// Modal dialogs. The browser keeps the focus inside one, and gives it back afterwards.

import { element } from "./dom.js";

/** Shows a dialog, which leaves the page when it closes. */
export function openDialog(title, ...content) {
  const close = element("button", { type: "button", class: "quiet", "aria-label": "Close" }, "×");
  const header = element("header", {}, element("h2", { dir: "auto" }, title), close);
  const dialog = element("dialog", { "aria-label": title }, header, ...content);
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Resolves to whether the person pressed the button called `verb`. */
export function confirm(question, detail, verb) {
  const choices = element(
    "form",
    { method: "dialog", class: "actions" },
    element("button", { autofocus: "" }, "Cancel"),
    element("button", { value: "yes", class: "danger" }, verb),
  );
  const dialog = openDialog(question, element("p", { dir: "auto" }, detail), choices);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
