// Where reminders and answers reach the person when they are not looking at the page.

import { confirm } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { permission } from "../news/notifications.js";
import { field, row } from "../shell/parts.js";
import { fromNow } from "./moments.js";

const IN_THIS_BROWSER = {
  granted: t`This browser notifies you while the page is open in the background.`,
  denied: t`This browser’s notifications are blocked in its settings for this site.`,
};

export const destinations = { title: t`Notifications`, build };

function build(section) {
  const rows = element("ul", { class: "rows", "aria-live": "polite" });
  const inBrowser = element("p", { class: "hint" });
  const allow = section.button(t`Notify me in this browser`, {}, () =>
    Notification.requestPermission(),
  );
  section.body.append(rows, addressForm(section), hint(), allow, inBrowser);

  return async () => {
    const answer = await section.call("GET", "destinations");
    rows.replaceChildren(...answer.destinations.map((one) => destinationRow(section, one)));
    allow.hidden = permission() !== "default";
    inBrowser.textContent = IN_THIS_BROWSER[permission()] ?? "";
    inBrowser.hidden = !inBrowser.textContent;
  };
}

function addressForm(section) {
  const input = element("input", {
    dir: "ltr",
    required: "",
    maxlength: 2000,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    placeholder: "ntfys://ntfy.sh/your-topic",
  });
  const add = element("button", {}, t`Add`);
  const form = element("form", { class: "inline" }, field(t`Apprise address`, input), add);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    add.disabled = true;
    await section.act(async () => {
      await section.call("POST", "destinations", { address: input.value });
      input.value = "";
    });
    add.disabled = false;
  });
  return form;
}

/** Whoever knows an ntfy topic can read it, so it offers one that can't be guessed. */
function hint() {
  const digits = crypto.getRandomValues(new Uint8Array(10));
  const topic = `tasktalk-${Array.from(digits, (byte) => byte.toString(16)).join("")}`;
  return element(
    "p",
    { class: "hint" },
    t`To be reached on a locked phone, install the ntfy app, subscribe to a secret topic, and add
      it here. Telegram (tgram://) and mail (mailtos://) work too. An address is never shown again.`,
    element("code", { dir: "ltr", class: "line" }, `ntfys://ntfy.sh/${topic}`),
  );
}

function destinationRow(section, { id, name, tried_at: triedAt, failure }) {
  const action = (text, work) =>
    section.button(text, { class: "quiet", "aria-label": t`${text} ${name}` }, work);
  const remove = async () => {
    const detail = t`To use it again, you will have to type its address.`;
    if (await confirm(t`Remove ${name}?`, detail, t`Remove`)) {
      await section.call("DELETE", `destinations/${id}`);
    }
  };
  const outcome = (when) => (failure ? t`Failed ${when}. ${failure}` : t`Sent ${when}`);
  const node = row(
    name,
    triedAt ? outcome(fromNow(triedAt)) : t`Not tried yet`,
    action(t`Test`, () => section.call("POST", `destinations/${id}/test`)),
    action(t`Remove`, remove),
  );
  if (failure) node.querySelector("small").className = "problem";
  return node;
}
