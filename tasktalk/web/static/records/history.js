// The dialog that says who completed or skipped what.

import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { field, row, setChoices } from "../shell/parts.js";
import { describeDue, parseDue } from "../tasks/dates.js";
import { openPages } from "./pages.js";

export function openHistory({ session, store }) {
  const members = [...store.lists.values()].flatMap((list) => list.members);
  const names = new Map(members.map(({ id, name }) => [id, name]));
  const who = setChoices(element("select"), [["", t`Everyone`], ...names]);

  function entryRow({ title, list, by, at, what }) {
    const name = names.get(by) ?? t`someone who has left`;
    const deed = what === "skipped" ? t`Skipped by ${name}` : t`Done by ${name}`;
    return row(title, t`${deed} · ${describeDue(parseDue(at))} · ${list}`);
  }

  const { restart } = openPages(session, {
    title: t`History`,
    empty: t`Nothing has been done yet.`,
    route: () => (who.value ? `history?by=${encodeURIComponent(who.value)}&` : "history?"),
    rowsOf: (page) => page.entries.map(entryRow),
    above: names.size > 1 ? [field(t`Done by`, who)] : [],
  });
  who.addEventListener("change", restart);
}
