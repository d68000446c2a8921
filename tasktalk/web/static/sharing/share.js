// The dialog that says who is on a list, and lets its owner change that.

import { call, newRequestId } from "../api.js";
import { confirm, openDialog } from "../dialog.js";
import { element } from "../dom.js";

const STANDINGS = { owner: "Owner", member: "Can see and change it", offered: "Yet to answer" };

export function openSharing(session, store, listId) {
  const list = store.lists.get(listId);
  const isOwner = list.owner === session.userId;
  const route = `lists/${listId}/members`;
  const hint = element("p", { class: "hint" });
  const rows = element("ul", { class: "rows" });
  const problem = element("p", { class: "problem", role: "alert", hidden: "" });
  const content = element("section", { class: "stack" }, hint, rows, problem);
  const dialog = openDialog(`Share ${list.name}`, content);
  let shown = "";

  function complain(error) {
    problem.textContent = error.message;
    problem.hidden = false;
  }

  async function refresh() {
    if (!store.lists.has(listId)) return dialog.close();
    await call(session, "GET", route).then(show, complain);
  }

  function show({ people }) {
    if (JSON.stringify(people) === shown) return;
    shown = JSON.stringify(people);
    const focused = [...rows.children].findIndex((item) => item.contains(document.activeElement));
    hint.textContent = advice(isOwner, people);
    rows.replaceChildren(...people.map(row));
    rows.children[focused]?.querySelector("button")?.focus();
  }

  async function change(method, person) {
    problem.hidden = true;
    const path = `${route}/${encodeURIComponent(person.id)}`;
    await call(session, method, path, { request_id: newRequestId() }).then(show, complain);
  }

  async function leave(person) {
    const detail = "Its tasks stay with the others. Only its owner can share it with you again.";
    if (!(await confirm(`Leave ${list.name}?`, detail, "Leave"))) return;
    await change("DELETE", person);
    if (problem.hidden) dialog.close();
  }

  function controls(person) {
    const { name, standing } = person;
    if (standing === "owner") return [];
    if (person.id === session.userId) return [button("Leave", list.name, () => leave(person))];
    if (!isOwner) return [];
    if (standing === "out") return [button("Add", name, () => change("PUT", person), "primary")];
    const verb = standing === "offered" ? "Withdraw" : "Remove";
    return [button(verb, name, () => change("DELETE", person))];
  }

  function row(person) {
    const isYou = person.id === session.userId;
    const who = element(
      "div",
      { class: "described" },
      element("span", {}, element("bdi", {}, person.name), isYou ? " (you)" : ""),
      element("span", { class: "hint" }, STANDINGS[person.standing] ?? "Can’t see it"),
    );
    return element("li", {}, who, ...controls(person));
  }

  for (const news of ["change", "account"]) {
    store.addEventListener(news, refresh);
    dialog.addEventListener("close", () => store.removeEventListener(news, refresh));
  }
  refresh();
}

function button(verb, subject, act, look = "") {
  const attributes = { type: "button", class: look, "aria-label": `${verb} ${subject}` };
  const node = element("button", attributes, verb);
  node.addEventListener("click", act);
  return node;
}

function advice(isOwner, people) {
  if (!isOwner) return "Only its owner can add or remove people.";
  return people.length > 1
    ? "Those you add see this list, and none of your others."
    : "There is nobody to share with yet. The household’s owner invites people in Settings.";
}
