// The dialog that makes a list, or renames, copies or deletes one.

import { confirm, leaveDialogFor, openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { series, t } from "../labels/labels.js";
import { showProblem } from "../shell/notice.js";
import { button, field, quoted } from "../shell/parts.js";
import { listKey } from "../tasks/views.js";

export function openListEditor({ session, store, actions }, list) {
  const name = element("input", { dir: "auto", required: "", maxlength: 200, autofocus: "" });
  name.value = list?.name ?? "";
  const isShopping = element("input", { type: "checkbox" });
  isShopping.checked = list?.kind === "shopping";
  const problem = element("p", { class: "problem", "aria-live": "polite" });
  const mayDelete = list?.owner === session.userId;
  const buttons = [
    mayDelete && button({ class: "danger" }, remove, t`Delete list`),
    list && button({}, copy, t`Make a copy`),
    element("button", { class: "primary" }, list ? t`Save` : t`Create`),
  ];
  const form = element(
    "form",
    { class: "stack" },
    field(t`Name`, name),
    element("label", {}, isShopping, t`Shopping list, sorted by aisle`),
    problem,
    element("div", { class: "actions" }, ...buttons.filter(Boolean)),
  );
  const dialog = openDialog(list ? t`Edit list` : t`New list`, form);
  name.select();
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    (list ? save : create)();
  });

  /** The dialog stays open, with the reason, if it fails. */
  async function write([method, route, body], describe) {
    form.inert = true;
    try {
      const known = new Set(store.lists.keys());
      const { list: written, requestId } = await store.writeList(method, route, body);
      if (method === "POST") leaveDialogFor(listKey(written.id));
      dialog.close();
      const wasThere = method === "POST" && known.has(written.id);
      if (!wasThere) actions.tellOf(describe(quoted(written.name)), requestId);
    } catch (error) {
      form.inert = false;
      name.focus();
      showProblem(problem, error);
    }
  }

  function create() {
    const kind = isShopping.checked ? "shopping" : undefined; // its name may settle that
    const body = { name: name.value.trim(), kind, undoable: true };
    write(["POST", "lists", body], (made) => t`Created ${made}`);
  }

  function save() {
    const wanted = { name: name.value.trim(), kind: isShopping.checked ? "shopping" : "tasks" };
    const changes = Object.entries(wanted).filter(([key, value]) => value !== list[key]);
    if (!changes.length) return dialog.close();
    write(["PATCH", `lists/${list.id}`, Object.fromEntries(changes)], (saved) => t`Saved ${saved}`);
  }

  function copy() {
    const typed = name.value.trim();
    const body = { name: typed && typed !== list.name ? typed : t`Copy of ${list.name}` };
    body.name = body.name.replace(/[\u2068\u2069]/g, "");
    write(["POST", `lists/${list.id}/copy`, body], (made) => t`Created ${made}`);
  }

  async function remove() {
    const others = list.members.filter(({ id }) => id !== session.userId).map((one) => one.name);
    const loss = others.length
      ? t`Its tasks will be deleted too. ${series(others)} will lose it, and will be told.`
      : t`Its tasks will be deleted too.`;
    if (!(await confirm(t`Delete ${quoted(list.name)}?`, loss, t`Delete`))) return;
    write(["DELETE", `lists/${list.id}`], (gone) => t`Deleted ${gone}`);
  }
}
