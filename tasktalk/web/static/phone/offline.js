// The part of Settings that says whether this device can open TaskTalk offline.

import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { install } from "./install.js";
import { HOW_TO_INSTALL, mayBeErased } from "./storage.js";
import { openTrustGuide } from "./trust.js";

const READY = t`This device opens your lists offline, and sends your changes on its return.`;
const NOT_READY = t`This device can’t open TaskTalk offline. That needs HTTPS that it trusts.`;

export const offline = { title: t`Offline use`, build };

function build(section) {
  const state = element("p", { class: "hint" });
  const guide = element("button", { type: "button" }, t`Trust the certificate`);
  guide.addEventListener("click", openTrustGuide);
  guide.hidden = location.protocol !== "https:";
  section.body.append(state, guide);
  if (mayBeErased()) section.body.append(element("p", { class: "caution" }, HOW_TO_INSTALL));
  install().then((isReady) => (state.textContent = isReady ? READY : NOT_READY));
  return () => {};
}
