// The dialog that lists earlier conversations.

import { call } from "../api.js";
import { openDialog } from "../dialog.js";
import { element } from "../dom.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function openHistory(session, currentId, reopen) {
  const list = element("ul", { class: "conversations" });
  const status = element("p", { role: "status" });
  const more = element("button", { type: "button" });
  const dialog = openDialog("Earlier conversations", list, status, more);
  let cursor = "";

  function row({ id, title, updated_at: updatedAt }) {
    const button = element(
      "button",
      { type: "button", class: "quiet", "aria-current": id === currentId },
      element("span", { dir: "auto" }, title),
      element("time", { datetime: updatedAt }, WHEN.format(new Date(updatedAt))),
    );
    button.addEventListener("click", () => {
      dialog.close();
      reopen(id);
    });
    return element("li", {}, button);
  }

  function show(kind, text, nextStep = "") {
    Object.assign(status, { className: kind, textContent: text });
    Object.assign(more, { hidden: !nextStep, textContent: nextStep });
  }

  async function load() {
    show("hint", "Loading…");
    try {
      const page = await call(session, "GET", `conversations?cursor=${cursor}`);
      const rows = page.conversations.map(row);
      list.append(...rows);
      rows[0]?.firstChild.focus();
      cursor = page.next;
      show("hint", list.children.length ? "" : "Nothing yet.", cursor ? "Show more" : "");
    } catch (error) {
      show("problem", error.message, "Try again");
    }
  }

  more.addEventListener("click", load);
  load();
}
