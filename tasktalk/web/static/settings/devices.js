// Where the person is signed in.

import { confirm } from "../dialog.js";
import { element } from "../dom.js";
import { showLink } from "./link.js";
import { fromNow } from "./moments.js";
import { row } from "./section.js";

export const devices = { title: "Devices", build };

function build(section) {
  const rows = element("ul", { class: "rows" });
  const add = section.button("Sign in another device", {}, async () => {
    const advice = "Open this link on your other device. Whoever opens it is signed in as you.";
    const link = await section.call("POST", "sign-in-links");
    await showLink(section, "Sign in another device", advice, link);
  });
  section.body.append(rows, add);

  return async (me) => {
    const answer = await section.call("GET", "devices");
    rows.replaceChildren(...answer.devices.map((device) => deviceRow(section, device)));
    add.hidden = !me.in_household;
  };
}

function deviceRow(section, { id, name, is_current, signed_in_at, last_used_at }) {
  if (is_current) return row(name, "This device");
  const label = { class: "quiet", "aria-label": `Sign out ${name}` };
  const signOut = section.button("Sign out", label, async () => {
    const detail = "It loses access at once, and needs a new link to sign in again.";
    if (await confirm(`Sign out ${name}?`, detail, "Sign out")) {
      await section.call("DELETE", `devices/${id}`);
    }
  });
  const since = new Date(signed_in_at).toLocaleDateString("en", { dateStyle: "medium" });
  return row(name, `Last used ${fromNow(last_used_at)} · since ${since}`, signOut);
}
