// Where the person is signed in.

import { confirm } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { row } from "../shell/parts.js";
import { asDayAndYear } from "../tasks/dates.js";
import { showLink } from "./link.js";
import { fromNow } from "./moments.js";

export const devices = { title: t`Devices`, build };

function build(section) {
  const rows = element("ul", { class: "rows" });
  const add = section.button(t`Sign in another device`, {}, async () => {
    const advice = t`Open this link on your other device. Whoever opens it is signed in as you.`;
    const link = await section.call("POST", "sign-in-links");
    await showLink(section, t`Sign in another device`, advice, link);
  });
  section.body.append(rows, add);

  return async (me) => {
    const answer = await section.call("GET", "devices");
    rows.replaceChildren(...answer.devices.map((device) => deviceRow(section, device)));
    add.hidden = !me.in_household;
  };
}

function deviceRow(section, { id, name, is_current, signed_in_at, last_used_at }) {
  if (is_current) return row(name, t`This device`);
  const label = { class: "quiet", "aria-label": t`Sign out ${name}` };
  const signOut = section.button(t`Sign out`, label, async () => {
    const detail = t`It loses access at once, and needs a new link to sign in again. Links and
      invitations that were made on it stop working.`;
    if (await confirm(t`Sign out ${name}?`, detail, t`Sign out`)) {
      await section.call("DELETE", `devices/${id}`);
    }
  });
  const since = asDayAndYear(new Date(signed_in_at));
  return row(name, t`Last used ${fromNow(last_used_at)} · since ${since}`, signOut);
}
