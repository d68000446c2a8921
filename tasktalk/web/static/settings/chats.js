// Chats in other apps, such as Telegram, from which the person talks to TaskTalk.

import { localTimezone } from "../api.js";
import { element } from "../dom.js";
import { fromNow } from "./moments.js";
import { row } from "./section.js";

export const chats = { title: "Chat apps", build };

function build(section) {
  const rows = element("ul", { class: "rows", "aria-live": "polite" });
  const advice = element("p", { class: "hint" });
  const offer = element("p", { role: "status" });
  const ask = section.button("Get a link code", {}, async () => {
    const body = { timezone: localTimezone() }; // which a chat app does not tell
    const { code, expires_at: expiry } = await section.call("POST", "links/codes", body);
    const terms = ` to the bot. It works once, and expires ${fromNow(expiry)}.`;
    offer.replaceChildren("Send ", element("code", {}, code), terms);
  });
  let known = [];
  section.node.hidden = true;
  section.body.append(rows, advice, ask, offer);

  return async () => {
    const { channels, links } = await section.call("GET", "links");
    section.node.hidden = !channels.length && !links.length;
    ask.hidden = advice.hidden = !channels.length;
    const names = channels.map((name) => name[0].toUpperCase() + name.slice(1)).join(" or ");
    advice.textContent = `Talk to TaskTalk, and get your reminders, in ${names}.`;
    if (links.some(({ id }) => !known.includes(id))) offer.replaceChildren(); // it has been used
    known = links.map(({ id }) => id);
    rows.replaceChildren(...links.map((link) => linkRow(section, link)));
  };
}

function linkRow(section, { id, name }) {
  const attributes = { class: "quiet", "aria-label": `Unlink ${name}` };
  const unlink = () => section.call("DELETE", `destinations/${id}`);
  return row(name, "Linked", section.button("Unlink", attributes, unlink));
}
