// Where reminders and answers reach the person when they are not looking at the page.

import { element } from "../dom.js";
import { permission } from "../news/notifications.js";
import { field } from "../shell/parts.js";
import { fromNow } from "./moments.js";
import { row } from "./section.js";

const IN_THIS_BROWSER = {
  granted: "This browser notifies you while the page is open in the background.",
  denied: "This browser's notifications are blocked in its settings for this site.",
};

export const destinations = { title: "Notifications", build };

function build(section) {
  const rows = element("ul", { class: "rows", "aria-live": "polite" });
  const inBrowser = element("p", { class: "hint" });
  const allow = section.button("Notify me in this browser", {}, () =>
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
    required: "",
    maxlength: 2000,
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    placeholder: "ntfys://ntfy.sh/your-topic",
  });
  const add = element("button", {}, "Add");
  const form = element("form", { class: "inline" }, field("Apprise address", input), add);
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
    "To be reached on a locked phone, install the ntfy app, subscribe to a secret topic, and " +
      "add it here, such as ",
    element("code", {}, `ntfys://ntfy.sh/${topic}`),
    ". Telegram (tgram://) and mail (mailtos://) work too. An address is never shown again.",
  );
}

function destinationRow(section, { id, name, tried_at: triedAt, failure }) {
  const action = (text, method, route) =>
    section.button(text, { class: "quiet", "aria-label": `${text} ${name}` }, () =>
      section.call(method, route),
    );
  const outcome = (when) => (failure ? `Failed ${when}. ${failure}` : `Sent ${when}`);
  const node = row(
    name,
    triedAt ? outcome(fromNow(triedAt)) : "Not tried yet",
    action("Test", "POST", `destinations/${id}/test`),
    action("Remove", "DELETE", `destinations/${id}`),
  );
  if (failure) node.querySelector("small").className = "problem";
  return node;
}
