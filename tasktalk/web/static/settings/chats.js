// Chats in other apps, such as Telegram, from which the person talks to TaskTalk.

import { localTimezone } from "../api.js";
import { confirm } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { row } from "../shell/parts.js";
import { fromNow } from "./moments.js";

export const chats = { title: t`Chat apps`, build };

function build(section) {
  const rows = element("ul", { class: "rows", "aria-live": "polite" });
  const advice = element("p", { class: "hint" });
  const offer = element("p", { role: "status" });
  const ask = section.button(t`Get a link code`, {}, async () => {
    const body = { timezone: localTimezone() }; // which a chat app does not tell
    const { code, expires_at: expiry } = await section.call("POST", "links/codes", body);
    const terms = t`Send this to the bot. It works once, and expires ${fromNow(expiry)}.`;
    offer.replaceChildren(element("code", {}, code), " ", terms);
  });
  let known = [];
  section.node.hidden = true;
  section.body.append(rows, advice, ask, offer);

  return async () => {
    const { channels, links } = await section.call("GET", "links");
    section.node.hidden = !channels.length && !links.length;
    ask.hidden = advice.hidden = !channels.length;
    const names = channels.map((name) => name[0].toUpperCase() + name.slice(1)).join(", ");
    advice.textContent = t`Talk to TaskTalk, and get your reminders, in ${names}.`;
    if (links.some(({ id }) => !known.includes(id))) offer.replaceChildren(); // it has been used
    known = links.map(({ id }) => id);
    rows.replaceChildren(...links.map((link) => linkRow(section, link)));
  };
}

function linkRow(section, { id, name }) {
  const attributes = { class: "quiet", "aria-label": t`Unlink ${name}` };
  const unlink = async () => {
    const detail = t`You will need a new code to link it again.`;
    if (await confirm(t`Unlink ${name}?`, detail, t`Unlink`)) {
      await section.call("DELETE", `destinations/${id}`);
    }
  };
  return row(name, t`Linked`, section.button(t`Unlink`, attributes, unlink));
}
