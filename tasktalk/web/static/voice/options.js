// The dialog that chooses who recognises speech on this device.

import { openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { Recognition } from "./dictation.js";

const LISTENERS = [
  ["", "TaskTalk"],
  ["ur", t`TaskTalk, in Urdu`],
  ["en-US", t`This browser, in English`],
  ["ur-PK", t`This browser, in Urdu`],
];
const HOW_TO =
  t`Tap the microphone to talk hands-free, and again to stop. Or hold it while you speak.
    With a keyboard, tap or hold Space on it.`;
const PRIVACY =
  t`If you choose this browser, it may send your audio, and the replies that it reads aloud,
    to its maker, such as Google, Apple or Microsoft.`;
const UNSUPPORTED = t`This browser has no speech recognition of its own.`;

/** `choice` is a Memory: a locale for the browser, and a bare language or nothing for the server. */
export function openVoiceOptions(choice) {
  const offered = LISTENERS.filter(([value]) => Recognition || !value.includes("-"));
  const options = offered.map(([value, name]) => element("option", { value }, name));
  const select = element("select", { id: "listener", "aria-describedby": "privacy" }, ...options);
  select.value = offered.some(([value]) => value === choice.value) ? choice.value : "";
  select.addEventListener("change", () => (choice.value = select.value));
  const label = element("label", { for: select.id }, t`Speech is recognised by`);
  openDialog(
    t`Voice options`,
    element("p", {}, HOW_TO),
    element("div", { class: "field" }, label, select),
    element("p", { id: "privacy", class: "hint" }, Recognition ? PRIVACY : UNSUPPORTED),
  );
}
