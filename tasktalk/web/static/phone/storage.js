// Keeps the browser from erasing the sign-in, the offline copy and unsent changes.

import { element, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { Memory } from "../memory.js";
import { banner } from "../shell/banner.js";

export const HOW_TO_INSTALL = t`Safari erases what a page has stored after seven days without a
  visit, unless it is installed. Choose Share, then Add to Home Screen or Add to Dock. The app
  needs a sign-in link of its own, from Settings › Devices.`;

/** Every browser on an iPhone has Safari's rule. */
export function mayBeErased() {
  return navigator.vendor.startsWith("Apple") && !matchMedia("(display-mode: standalone)").matches;
}

export function keepStorage(container, store) {
  let hasAsked = false;
  on(store, "change", () => {
    if (hasAsked || store.waiting === 0) return; // Firefox asks the person, so not on a first look
    hasAsked = true;
    navigator.storage?.persist();
  });

  const dismissed = new Memory("localStorage", "install-dismissed");
  if (!mayBeErased() || dismissed.value) return;
  const dismiss = () => {
    dismissed.value = "yes";
    node.remove();
  };
  const node = banner(t`Offline use`, [element("p", {}, HOW_TO_INSTALL)], [[t`Got it`, dismiss]]);
  container.append(node);
}
