// Who is in the household, and the owner's invitations.

import { confirm } from "../dialog.js";
import { element } from "../dom.js";
import { showLink } from "./link.js";
import { fromNow } from "./moments.js";
import { row } from "./section.js";

export const household = { title: "Household", build };

function build(section) {
  const rows = element("ul", { class: "rows" });
  const hint = element("p", { class: "hint" });
  const invite = section.button("Invite someone", {}, async () => {
    const advice = "Send this link to one person. They choose a name, and get lists of their own.";
    await showLink(section, "Invite someone", advice, await section.call("POST", "invitations"));
  });
  section.body.append(hint, rows, invite);

  return async (me) => {
    const [{ members }, { invitations }] = await Promise.all([
      section.call("GET", "household"),
      me.is_owner ? section.call("GET", "invitations") : { invitations: [] },
    ]);
    rows.replaceChildren(
      ...members.map((member) => memberRow(section, member, me)),
      ...invitations.map((invitation) => invitationRow(section, invitation)),
    );
    invite.hidden = !me.is_owner;
    hint.textContent = explain(me);
  };
}

function explain({ id, name, is_owner, in_household }) {
  if (!in_household) return "You are not in this server’s household, so you can’t share lists.";
  const privacy = "Each person sees only their own lists and those shared with them.";
  const unnamed = ` They see you as “${name}” until you change your name above.`;
  return is_owner && name === id ? privacy + unnamed : privacy;
}

function memberRow(section, { id, name }, me) {
  if (id === me.id) return row(name, "You");
  if (!me.is_owner) return row(name, "");
  const label = { class: "quiet", "aria-label": `Sign-in link for ${name}` };
  const letIn = section.button("Sign-in link", label, async () => {
    const link = await section.call("POST", "sign-in-links", { member_id: id });
    const advice = "Send this only to them, if they are locked out. It opens all of their lists.";
    await showLink(section, `Sign-in link for ${name}`, advice, link);
  });
  return row(name, "Member", letIn, removeButton(section, id, name));
}

function removeButton(section, id, name) {
  return section.button("Remove", { class: "quiet", "aria-label": `Remove ${name}` }, async () => {
    const detail =
      "This deletes their account, with their own lists and conversations, and can’t be undone. " +
      "Lists that they share stay with the other members.";
    if (await confirm(`Remove ${name}?`, detail, "Delete their account")) {
      await section.call("DELETE", `household/${encodeURIComponent(id)}`);
    }
  });
}

function invitationRow(section, { id, created_at, expires_at }) {
  const withdraw = section.button("Withdraw", { class: "quiet" }, () =>
    section.call("DELETE", `invitations/${id}`),
  );
  const detail = `Made ${fromNow(created_at)} · expires ${fromNow(expires_at)}`;
  return row("Unused invitation", detail, withdraw);
}
