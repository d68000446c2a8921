// The settings dialog.

import { call } from "../api.js";
import { openDialog } from "../dialog.js";
import { offline } from "../phone/offline.js";
import { account } from "./account.js";
import { agents } from "./agents.js";
import { chats } from "./chats.js";
import { destinations } from "./destinations.js";
import { devices } from "./devices.js";
import { digest } from "./digest.js";
import { household } from "./household.js";
import { moving } from "./moving.js";
import { profile } from "./profile.js";
import { Section } from "./section.js";

/**
 * Each is `{title, build(section)}`. `build` fills a Section once, and returns the function that
 * brings it up to date, given the answer to `GET me`.
 */
const SECTIONS = [
  profile,
  destinations,
  chats,
  digest,
  agents,
  household,
  devices,
  moving,
  offline,
  account,
];

export function openSettings(session, store) {
  let refreshed = Promise.resolve();

  /** One at a time, so that an older answer never replaces a newer one. */
  function refresh() {
    refreshed = refreshed.then(() => {
      const me = call(session, "GET", "me");
      return Promise.all(sections.map((section) => section.update(me)));
    });
    return refreshed;
  }

  const sections = SECTIONS.map((kind) => new Section(kind, { session, store, refresh }));
  const dialog = openDialog("Settings", ...sections.map((section) => section.node));
  dialog.classList.add("settings");
  store.addEventListener("account", refresh);
  dialog.addEventListener("close", () => store.removeEventListener("account", refresh));
  refresh();
}
