// The steps by which each kind of device comes to trust the certificate.

import { openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";

const TITLE = t`Trust this TaskTalk`;
const WHY =
  t`Do this once to use TaskTalk offline and as an app, and to talk to it on an iPhone.
    The certificate covers only home networks, never a public website.`;
const NOT_LAN =
  t`There is no certificate to fetch. TaskTalk makes one when it is started with “serve --lan”.`;

const DEVICES = {
  apple: (name) => [
    t`Download the certificate in Safari, and tap Allow.`,
    t`Open Settings › Profile Downloaded. The fingerprint is under More Details. Tap Install.`,
    t`In Settings › General › About › Certificate Trust Settings, turn on “${name}”.`,
    t`Come back and reload. Then tap Share › Add to Home Screen.`,
  ],
  android: () => [
    t`Download the certificate.`,
    t`Open Settings, search for “CA certificate”, and tap Install anyway.`,
    t`Choose tasktalk.crt. Its fingerprint is then under Trusted credentials › User.`,
    t`Close Chrome, open this page again, and tap ⋮ › Add to Home screen.`,
  ],
  computer: () => [
    t`Download the certificate.`,
    t`On a Mac, open it in Keychain Access and choose Always Trust. On Windows, open it and
        install it in Trusted Root Certification Authorities. On Linux, import it as an
        authority in the browser’s certificate settings.`,
    t`Restart the browser.`,
  ],
};

const NAMES = { apple: t`iPhone or iPad`, android: "Android", computer: t`Computer` };

export function openGuide(authority) {
  if (!authority) return openDialog(TITLE, element("p", {}, NOT_LAN));
  const options = Object.entries(NAMES).map(([value, name]) => element("option", { value }, name));
  const device = element("select", {}, ...options);
  const steps = element("ol");
  const showSteps = () => {
    const texts = DEVICES[device.value](authority.name);
    steps.replaceChildren(...texts.map((text) => element("li", {}, element("p", {}, text))));
  };
  device.value = thisDevice();
  device.addEventListener("change", showSteps);
  showSteps();
  return openDialog(
    TITLE,
    element("p", {}, WHY),
    element("p", {}, downloadButton()),
    element("label", { class: "field" }, t`Steps for`, device),
    steps,
    fingerprint(authority),
  );
}

function thisDevice() {
  const { userAgent, maxTouchPoints } = navigator;
  if (userAgent.includes("Android")) return "android";
  return userAgent.includes("Mac OS X") && maxTouchPoints > 1 ? "apple" : "computer";
}

function fingerprint(authority) {
  const check = t`Keep it only if your device shows the same one as the terminal that runs TaskTalk.`;
  return element(
    "section",
    {},
    element("h3", {}, t`SHA-256 fingerprint`),
    element("p", {}, element("code", {}, authority.fingerprint)),
    element("p", { class: "hint" }, check),
  );
}

function downloadButton() {
  const button = element("button", { type: "button", class: "primary" }, t`Download certificate`);
  // iOS offers to install only what it navigates to, not what a link downloads.
  button.addEventListener("click", () => location.assign("/tasktalk.crt"));
  return button;
}
