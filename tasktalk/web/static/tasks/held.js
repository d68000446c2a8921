// A banner for each change that was refused or left unsaved, until the person deals with it.

import { confirm } from "../dialog.js";
import { element, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { banner } from "../shell/banner.js";
import { arrange, quoted } from "../shell/parts.js";

/** They name things on the list that refused it. */
const OF_ITS_LIST = ["list", "list_id", "parent_id", "after_id", "assignee", "rota", "aisle"];

export function showHeld(container, context) {
  const node = container.appendChild(element("div"));
  let banners = new Map();
  on(context.store, "change", () => {
    const bannerOf = (write) => [write.id, banners.get(write.id) ?? heldBanner(write, context)];
    banners = new Map(context.store.held.map(bannerOf));
    arrange(node, [...banners.values()]);
  });
}

function heldBanner(write, { store, actions }) {
  const name = quoted(write.title);
  const drop = () => store.discard(write.id);
  const open = () => actions.openEditor(write.taskId, store.unanswered(write.id));

  function addToDo() {
    const kept = Object.entries(write.fields).filter(([field]) => !OF_ITS_LIST.includes(field));
    actions.add(Object.fromEntries(kept), { steps: write.steps });
    drop();
  }

  async function discard() {
    const detail = t`What you typed for ${name} will be lost.`;
    if (await confirm(t`Discard it?`, detail, t`Discard`)) drop();
  }

  const isOneTap = write.kind === "remove" || ["done", "after_id"].some((key) => key in write.fields);
  const forWords = [[t`Open`, open], [t`Discard`, discard]];
  const forEdit = isOneTap ? [[t`Dismiss`, drop]] : forWords;
  const choices = write.kind === "add" ? [[t`Add to To-do`, addToDo], ...forWords] : forEdit;
  const outcome = describe(write, name);
  const lines = [
    element("p", { role: "alert" }, outcome),
    element("p", { class: "hint" }, write.held),
  ];
  return banner(outcome, lines, choices);
}

function describe({ kind, fields, skips }, name) {
  if (kind === "add") return t`${name} was not added.`;
  if (kind === "remove") return t`${name} was not deleted.`;
  if (skips) return t`${name} was not skipped.`;
  if (fields.done) return t`Your tick of ${name} was not saved.`;
  return t`Your change to ${name} was not saved.`;
}
