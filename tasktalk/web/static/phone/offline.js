// The part of Settings that says whether this device can open TaskTalk offline.

import { element } from "../dom.js";
import { install } from "./install.js";
import { openTrustGuide } from "./trust.js";

const READY = "This device opens your lists offline, and sends your changes on its return.";
const NOT_READY = "This device can’t open TaskTalk offline. That needs HTTPS that it trusts.";

export const offline = { title: "Offline use", build };

function build(section) {
  const state = element("p", { class: "hint" });
  const guide = element("button", { type: "button" }, "Trust the certificate");
  guide.addEventListener("click", openTrustGuide);
  guide.hidden = location.protocol !== "https:";
  section.body.append(state, guide);
  install().then((isReady) => (state.textContent = isReady ? READY : NOT_READY));
  return () => {};
}
