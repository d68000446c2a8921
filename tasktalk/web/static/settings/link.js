// Shows a single-use link, to be passed on.

import { openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { fromNow } from "./moments.js";

const THIS_COMPUTER = ["localhost", "127.0.0.1", "[::1]"];
const ONLY_HERE =
  "This address works only on this computer. For other devices, start TaskTalk with " +
  "“tasktalk serve --lan” and make the link at the address that it prints.";

/** `link` is the server's `{path, expires_at}`. */
export function showLink(title, advice, link) {
  const url = location.origin + link.path;
  const box = element("input", { type: "text", readonly: "", "aria-label": "Link", value: url });
  const copy = element("button", { type: "button", class: "primary", autofocus: "" }, "Copy");
  const terms = `It works once, and expires ${fromNow(link.expires_at)}.`;
  const status = element("p", { class: "hint", role: "status" }, terms);
  const controls = element("div", { class: "inline" }, box, copy);
  const content = element("div", { class: "stack" }, element("p", {}, advice), controls, status);
  if (THIS_COMPUTER.includes(location.hostname)) {
    content.append(element("p", { class: "caution" }, ONLY_HERE));
  }
  if (navigator.share) controls.append(sendButton(url));

  box.addEventListener("focus", () => box.select());
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(url);
      status.textContent = `Copied. ${terms}`;
    } catch {
      box.focus();
      status.textContent = `The browser won’t let this page copy, so copy it from the box. ${terms}`;
    }
  });
  openDialog(title, content);
}

function sendButton(url) {
  const button = element("button", { type: "button" }, "Send");
  // It rejects when the person closes the share sheet.
  button.addEventListener("click", () => navigator.share({ url }).catch(() => {}));
  return button;
}
