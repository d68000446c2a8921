// The dialog that lists what was lately deleted, and restores it.

import { call, newRequestId } from "../api.js";
import { whileOpen } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { showProblem } from "../shell/notice.js";
import { button, countTasks, quoted, row } from "../shell/parts.js";
import { describeDue, parseDue } from "../tasks/dates.js";
import { openPages } from "./pages.js";

export function openDeleted({ session, store, actions }) {
  /** A restored row stays where it is, so that the next does not move under the finger. */
  function deletedRow(route, name, about, deletedAt) {
    const restore = button({ "aria-label": t`Restore ${name}` }, send, t`Restore`);
    const node = row(name, t`${about} · ${describeDue(parseDue(deletedAt))}`, restore);
    const problem = node.firstChild.appendChild(element("small", { class: "problem" }));
    let requestId = newRequestId();

    async function send() {
      if (restore.ariaDisabled) return;
      restore.ariaDisabled = "true";
      problem.textContent = "";
      try {
        const back = await call(session, "POST", `${route}/restore`, { request_id: requestId });
        const isTask = "title" in back;
        const shown = quoted(back.title ?? back.name);
        const text = isTask ? t`Restored ${shown} to ${back.list}` : t`Restored ${shown}`;
        actions.tellOf(text, requestId);
        requestId = newRequestId();
        follow(() => back.done || (isTask ? store.tasks : store.lists).has(back.id));
      } catch (error) {
        restore.ariaDisabled = null;
        showProblem(problem, error);
      }
    }

    /** An undo deletes it again. */
    function follow(isThere) {
      const update = () => {
        restore.ariaDisabled = isThere() ? "true" : null;
        restore.textContent = isThere() ? t`Restored` : t`Restore`;
      };
      whileOpen(dialog, store, "change", update);
      if (isThere()) update();
    }

    return node;
  }

  const listRow = ({ id, name, task_count: count, deleted_at: at }) =>
    deletedRow(`lists/${id}`, name, t`A list of ${countTasks(count)}`, at);
  const taskRow = ({ id, title, list, deleted_at: at }) => deletedRow(`tasks/${id}`, title, list, at);
  const { dialog } = openPages(session, {
    title: t`Recently deleted`,
    empty: t`Nothing was deleted in the last 30 days.`,
    route: () => "deleted?",
    rowsOf: ({ lists, tasks }) => [...lists.map(listRow), ...tasks.map(taskRow)],
  });
}
