// Settings: a menu, and a dialog for each of its pages.

import { call } from "../api.js";
import { openDialog, whileOpen } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { offline } from "../phone/offline.js";
import { button } from "../shell/parts.js";
import { account } from "./account.js";
import { agents } from "./agents.js";
import { chats } from "./chats.js";
import { destinations } from "./destinations.js";
import { devices } from "./devices.js";
import { digest } from "./digest.js";
import { household } from "./household.js";
import { pageLanguage } from "./language.js";
import { moving } from "./moving.js";
import { profile } from "./profile.js";
import { Section } from "./section.js";
import { taskApps } from "./task-apps.js";

/**
 * Each page's title, summary and sections. A section is `{title, build(section)}`. `build` fills a
 * Section once, and returns the function that brings it up to date, given the answer to `GET me`.
 */
const PAGES = [
  [t`You`, t`Name, language and account`, [profile, pageLanguage, account]],
  [t`Notifications`, t`Where reminders reach you`, [destinations, chats, digest]],
  [t`Household`, t`Members and invitations`, [household]],
  [t`Devices`, t`Where you are signed in`, [devices, taskApps, offline]],
  [t`Text agents`, t`Language models to ask`, [agents]],
  [t`Import and export`, t`Move tasks in and out`, [moving]],
];

export function openSettings(context) {
  const items = PAGES.map(([title, summary, kinds]) => {
    const lines = [element("span", {}, title), element("small", {}, summary)];
    const open = () => openPage(context, title, kinds);
    return element("li", {}, button({ class: "quiet link", "aria-label": title }, open, ...lines));
  });
  openSheet(context.store, t`Settings`, [element("ul", { class: "rows" }, ...items)]);
}

function openPage(context, title, kinds) {
  let refreshed = Promise.resolve();

  /** One at a time, so that an older answer never replaces a newer one. */
  function refresh() {
    refreshed = refreshed.then(() => {
      const me = call(context.session, "GET", "me");
      return Promise.all(sections.map((section) => section.update(me)));
    });
    return refreshed;
  }

  const sections = kinds.map((kind) => new Section(kind, { ...context, refresh }));
  // The dialog's own heading says it already.
  if (kinds[0].title === title) sections[0].node.firstChild.className = "unseen";
  const dialog = openSheet(context.store, title, sections.map((section) => section.node));
  for (const type of ["account", "status"]) whileOpen(dialog, context.store, type, refresh);
  refresh();
}

/** Its header says who is signed in. */
function openSheet(store, title, content) {
  const dialog = openDialog(title, ...content);
  const who = dialog.querySelector("hgroup").appendChild(element("p", { class: "hint who" }));
  const update = () => (who.textContent = t`Signed in as ${store.userName ?? "…"}`);
  dialog.classList.add("sheet", "settings");
  whileOpen(dialog, store, "change", update);
  update();
  return dialog;
}
