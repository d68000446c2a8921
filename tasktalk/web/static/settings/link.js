// Shows a single-use link, to be passed on.

import { openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { fromNow } from "./moments.js";

const THIS_COMPUTER = ["localhost", "127.0.0.1", "[::1]"];
const ONLY_HERE =
  t`This address works only on this computer. For other devices, start TaskTalk with
    “tasktalk serve --lan” and make the link at the address that it prints.`;

/** `link` is the server's `{path, expires_at}`. */
export async function showLink(section, title, advice, link) {
  const url = location.origin + link.path;
  const reach = THIS_COMPUTER.includes(location.hostname)
    ? element("p", { class: "caution" }, ONLY_HERE)
    : qrCode(await section.call("POST", "qr", { url }));
  const box = element("input", { readonly: "", dir: "ltr", "aria-label": t`Link`, value: url });
  const copy = element("button", { type: "button", class: "primary", autofocus: "" }, t`Copy`);
  const terms = t`It works once, and expires ${fromNow(link.expires_at)}.`;
  const status = element("p", { class: "hint", role: "status" }, terms);
  const controls = element("div", { class: "inline" }, box, copy);
  const parts = [element("p", {}, advice), reach, controls, status];
  if (navigator.share) controls.append(sendButton(url));

  box.addEventListener("focus", () => box.select());
  copy.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(url);
      status.textContent = t`Copied. ${terms}`;
    } catch {
      box.focus();
      status.textContent = t`The browser won’t let this page copy, so copy it from the box. ${terms}`;
    }
  });
  openDialog(title, element("div", { class: "stack" }, ...parts));
}

/** A pixel for each square, which the stylesheet enlarges. */
function qrCode({ rows }) {
  const size = { width: rows.length, height: rows.length };
  const canvas = element("canvas", { ...size, class: "qr", role: "img", "aria-label": t`QR code` });
  const pen = canvas.getContext("2d");
  for (const [y, row] of rows.entries()) {
    for (const [x, square] of [...row].entries()) {
      pen.fillStyle = square === "1" ? "black" : "white";
      pen.fillRect(x, y, 1, 1);
    }
  }
  return canvas;
}

function sendButton(url) {
  const button = element("button", { type: "button" }, t`Send`);
  // It rejects when the person closes the share sheet.
  button.addEventListener("click", () => navigator.share({ url }).catch(() => {}));
  return button;
}
