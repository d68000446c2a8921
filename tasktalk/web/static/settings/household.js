// Who is in the household, and the owner's invitations.

import { confirm } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { field, row } from "../shell/parts.js";
import { showLink } from "./link.js";
import { fromNow } from "./moments.js";

export const household = { title: t`Household`, build };

function build(section) {
  const rows = element("ul", { class: "rows" });
  const hint = element("p", { class: "hint" });
  const invite = section.button(t`Invite someone`, {}, async () => {
    const advice = t`Send this link to one person. They choose a name, and get lists of their own.`;
    await showLink(section, t`Invite someone`, advice, await section.call("POST", "invitations"));
  });
  const adding = memberForm(section);
  section.body.append(hint, rows, invite, adding);

  return async (me) => {
    const [{ members }, { invitations }] = await Promise.all([
      section.call("GET", "household"),
      me.is_owner ? section.call("GET", "invitations") : { invitations: [] },
    ]);
    rows.replaceChildren(
      ...members.map((member) => memberRow(section, member, me)),
      ...invitations.map((invitation) => invitationRow(section, invitation)),
    );
    invite.hidden = adding.hidden = !me.is_owner;
    hint.textContent = explain(me);
  };
}

function memberForm(section) {
  const name = element("input", { dir: "auto", required: "", maxlength: 60 });
  const label = field(t`Someone who won’t sign in, such as a child`, name);
  const form = element("form", { class: "inline" }, label, element("button", {}, t`Add`));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const add = () => section.call("POST", "household", { name: name.value });
    section.act(() => add().then(() => form.reset()));
  });
  return form;
}

function explain({ id, name, is_owner, in_household }) {
  if (!in_household) return t`You are not in this server’s household, so you can’t share lists.`;
  const privacy = t`Each person sees only their own lists and those shared with them.`;
  const unnamed = t`They see you as “${name}” until you change your name under You.`;
  return is_owner && name === id ? `${privacy} ${unnamed}` : privacy;
}

function memberRow(section, { id, name, signs_in: signsIn }, me) {
  if (id === me.id) return row(name, t`You`);
  if (!me.is_owner) return row(name, "");
  if (!signsIn) return row(name, t`Does not sign in`, removeButton(section, id, name));
  const label = { class: "quiet", "aria-label": t`Sign-in link for ${name}` };
  const letIn = section.button(t`Sign-in link`, label, async () => {
    const link = await section.call("POST", "sign-in-links", { member_id: id });
    const advice = t`Send this only to them, if they are locked out. It opens all of their lists.`;
    await showLink(section, t`Sign-in link for ${name}`, advice, link);
  });
  return row(name, t`Member`, letIn, removeButton(section, id, name));
}

function removeButton(section, id, name) {
  return section.button(t`Remove`, { class: "quiet", "aria-label": t`Remove ${name}` }, async () => {
    const detail =
      t`This deletes their account, with their own lists and conversations, and can’t be undone.
        Lists that they share stay with the other members.`;
    if (await confirm(t`Remove ${name}?`, detail, t`Delete their account`)) {
      await section.call("DELETE", `household/${encodeURIComponent(id)}`);
    }
  });
}

function invitationRow(section, { id, created_at, expires_at }) {
  const withdraw = section.button(t`Withdraw`, { class: "quiet" }, async () => {
    if (await confirm(t`Withdraw this invitation?`, t`Its link will stop working.`, t`Withdraw`)) {
      await section.call("DELETE", `invitations/${id}`);
    }
  });
  const detail = t`Made ${fromNow(created_at)} · expires ${fromNow(expires_at)}`;
  return row(t`Unused invitation`, detail, withdraw);
}
