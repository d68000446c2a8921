// Offers the guide to trusting the certificate of `tasktalk serve --lan`.

import { send } from "../api.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { banner } from "../shell/banner.js";
import { install } from "./install.js";

const DISMISSED = "tasktalk.trust-dismissed";
const WHY =
  t`To open your lists offline, or to talk on an iPhone, this device must trust TaskTalk’s
    certificate.`;

/** No page can ask whether its certificate is trusted, but a service worker needs it to be. */
export async function offerTrust(container) {
  if (location.protocol !== "https:" || !navigator.serviceWorker || (await install())) return;
  if (sessionStorage.getItem(DISMISSED) || !(await readAuthority())) return;
  const dismiss = () => {
    sessionStorage.setItem(DISMISSED, "yes");
    node.remove();
  };
  const choices = [[t`Show me how`, openTrustGuide], [t`Not now`, dismiss]];
  const node = container.appendChild(banner(t`Offline use`, [element("p", {}, WHY)], choices));
}

export async function openTrustGuide() {
  const [{ openGuide }, authority] = await Promise.all([import("./guide.js"), readAuthority()]);
  openGuide(authority);
}

/** `{name, fingerprint}`, or null if the server did not make its own certificate. */
function readAuthority() {
  return send("/certificate.json")
    .then((response) => response.json())
    .catch(() => null);
}
