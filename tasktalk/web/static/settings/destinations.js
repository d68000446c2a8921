// Where reminders and answers reach the person when they are not looking at the page.

import { confirm } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { permission, rememberedPush } from "../news/notifications.js";
import { canPush, subscribe } from "../news/push.js";
import { field, row } from "../shell/parts.js";
import { fromNow } from "./moments.js";

const PUSHED = t`Reminders reach this device even when TaskTalk is closed.`;
const ONLY_OPEN = t`This browser notifies you while the page is open in the background.`;
const BLOCKED = t`This browser’s notifications are blocked in its settings for this site.`;
const NO_PUSH = t`Push needs HTTPS. On an iPhone, add TaskTalk to the Home Screen and open it there.`;

export const destinations = { title: t`Notifications`, build };

function build(section) {
  const rows = element("ul", { class: "rows", "aria-live": "polite" });
  const state = element("p", { class: "hint" });
  const allow = section.button(t`Notify me on this device`, { class: "primary" }, () =>
    canPush() ? subscribe(section.session) : Notification.requestPermission(),
  );
  const hears = element("input", { type: "checkbox" });
  const additions = t`Tell me what others add to shared lists`;
  hears.addEventListener("change", () =>
    section.act(() => section.call("PATCH", "me", { hears_of_additions: hears.checked })),
  );
  const choice = element("label", { class: "choice" }, hears, additions);
  section.body.append(allow, state, rows, choice, addressForm(section), hint());

  return async (me) => {
    const answer = await section.call("GET", "destinations");
    rows.replaceChildren(...answer.destinations.map((one) => destinationRow(section, one)));
    const pushed = rememberedPush(section.session);
    if (!answer.destinations.some(({ id }) => id === pushed.value)) pushed.value = null;
    const mayAsk = permission() === "default" || (permission() === "granted" && canPush());
    allow.hidden = Boolean(pushed.value) || !mayAsk;
    state.textContent = describeBrowser(pushed.value);
    state.hidden = !state.textContent;
    hears.checked = me.hears_of_additions;
  };
}

function describeBrowser(isPushed) {
  if (permission() === "denied") return BLOCKED;
  if (permission() === "granted") return isPushed ? PUSHED : ONLY_OPEN;
  return canPush() ? "" : NO_PUSH;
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
    t`To be reached through another app, install ntfy, subscribe to a secret topic, and add it
      here. Telegram (tgram://) and mail (mailtos://) work too. An address is never shown again.`,
    element("code", { dir: "ltr", class: "line" }, `ntfys://ntfy.sh/${topic}`),
  );
}

function destinationRow(section, { id, kind, name, tried_at: triedAt, failure }) {
  const action = (text, work) =>
    section.button(text, { class: "quiet", "aria-label": t`${text} ${name}` }, work);
  const remove = async () => {
    const detail =
      kind === "webpush"
        ? t`That device will get no more notifications.`
        : t`To use it again, you will have to type its address.`;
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
