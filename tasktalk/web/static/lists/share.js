// The dialog that says who is on a list, and lets its owner change that.

import { call, newRequestId } from "../api.js";
import { confirm, openDialog, whileOpen } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { showProblem } from "../shell/notice.js";
import { button, quoted, row } from "../shell/parts.js";

const STANDINGS = {
  owner: t`Owner`,
  member: t`Can see and change it`,
  offered: t`Yet to answer`,
  out: t`Can’t see it`,
};

export function openSharing({ session, store, actions }, listId) {
  const list = store.lists.get(listId);
  const listName = quoted(list.name);
  const isOwner = list.owner === session.userId;
  const route = `lists/${listId}/members`;
  const hint = element("p", { class: "hint" });
  const rows = element("ul", { class: "rows" });
  const problem = element("p", { class: "problem", role: "alert" });
  const content = element("section", { class: "stack" }, hint, rows, problem);
  const dialog = openDialog(t`Share ${list.name}`, content);
  let shown = "";

  async function refresh() {
    if (!store.lists.has(listId)) return dialog.close();
    await call(session, "GET", route).then(show, (error) => showProblem(problem, error));
  }

  function show({ people }) {
    if (JSON.stringify(people) === shown) return;
    shown = JSON.stringify(people);
    const focused = [...rows.children].findIndex((item) => item.contains(document.activeElement));
    hint.textContent = advice(isOwner, people);
    rows.replaceChildren(...people.map(personRow));
    rows.children[focused]?.querySelector("button")?.focus();
  }

  /** `describe` is given the person's standing afterwards. */
  async function change(method, { id }, describe) {
    problem.textContent = "";
    const [path, requestId] = [`${route}/${encodeURIComponent(id)}`, newRequestId()];
    try {
      const answer = await call(session, method, path, { request_id: requestId });
      if (id === session.userId) dialog.close();
      else show(answer);
      actions.tellOf(describe(answer.people.find((one) => one.id === id)?.standing), requestId);
    } catch (error) {
      showProblem(problem, error);
    }
  }

  function add(person) {
    const { name } = person;
    const offered = t`Offered ${listName} to ${name}, who has a list of that name`;
    change("PUT", person, (now) => (now === "offered" ? offered : t`Shared with ${name}`));
  }

  async function remove(person) {
    const { name } = person;
    const detail = t`${name} will be told. Every task stays on this list, even those that they
      added or merged into it.`;
    if (!(await confirm(t`Stop sharing with ${name}?`, detail, t`Stop sharing`))) return;
    change("DELETE", person, () => t`Stopped sharing with ${name}`);
  }

  async function leave(person) {
    const detail = t`Every task stays with the others, even those that you added or merged into it.
      Only its owner can share it with you again.`;
    if (!(await confirm(t`Leave ${listName}?`, detail, t`Leave`))) return;
    change("DELETE", person, () => t`You have left ${listName}`);
  }

  async function withdraw(person) {
    const detail = t`${person.name} has not answered yet.`;
    if (!(await confirm(t`Withdraw the offer?`, detail, t`Withdraw`))) return;
    change("DELETE", person, () => t`Withdrew the offer to ${person.name}`);
  }

  function controls(person) {
    const { id, name, standing } = person;
    const control = (verb, label, act, look = "") => [
      button({ class: look, "aria-label": label }, () => act(person), verb),
    ];
    if (standing === "owner") return [];
    if (id === session.userId) return control(t`Leave`, t`Leave ${list.name}`, leave);
    if (!isOwner) return [];
    if (standing === "out") return control(t`Add`, t`Add ${name}`, add, "primary");
    if (standing === "offered") return control(t`Withdraw`, t`Withdraw ${name}`, withdraw);
    return control(t`Remove`, t`Remove ${name}`, remove);
  }

  function personRow(person) {
    const standing = STANDINGS[person.standing];
    const detail = person.id === session.userId ? t`${standing} (you)` : standing;
    return row(person.name, detail, ...controls(person));
  }

  for (const type of ["change", "account"]) whileOpen(dialog, store, type, refresh);
  refresh();
}

function advice(isOwner, people) {
  if (!isOwner) return t`Only its owner can add or remove people.`;
  return people.length > 1
    ? t`Those you add see this list, and none of your others.`
    : t`There is nobody to share with yet. The household’s owner invites people in Settings.`;
}
