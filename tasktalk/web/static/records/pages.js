// A dialog that lists records a page at a time.

import { call } from "../api.js";
import { openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { showProblem } from "../shell/notice.js";

/** `route()` gives the address without its cursor, and `rowsOf(page)` that page's rows. */
export function openPages(session, { title, empty, route, rowsOf, above = [] }) {
  const list = element("ul", { class: "rows" });
  const status = element("p", { role: "status" });
  const more = element("button", { type: "button" });
  const dialog = openDialog(title, ...above, list, status, more);
  let cursor = "";
  let latest = 0;

  function show(kind, text, nextStep = "") {
    Object.assign(status, { className: kind, textContent: text });
    Object.assign(more, { hidden: !nextStep, textContent: nextStep });
  }

  async function load() {
    const mine = ++latest;
    show("hint", t`Loading…`);
    try {
      const page = await call(session, "GET", `${route()}cursor=${cursor}`);
      if (mine !== latest) return;
      list.append(...rowsOf(page));
      cursor = page.next;
      show("hint", list.children.length ? "" : empty, cursor ? t`Show more` : "");
    } catch (error) {
      show("problem", "", t`Try again`);
      showProblem(status, error);
    }
  }

  function restart() {
    cursor = "";
    list.replaceChildren();
    load();
  }

  dialog.classList.add("sheet");
  more.addEventListener("click", load);
  load();
  return { dialog, restart };
}
