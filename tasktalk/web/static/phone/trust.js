// Offers the guide to trusting the certificate of `tasktalk serve --lan`.

import { send } from "../api.js";
import { element } from "../dom.js";
import { install } from "./install.js";

const DISMISSED = "tasktalk.trust-dismissed";
const WHY =
  "To open your lists offline, or to talk on an iPhone, this device must trust TaskTalk’s " +
  "certificate.";

/** No page can ask whether its certificate is trusted, but a service worker needs it to be. */
export async function offerTrust(container) {
  if (location.protocol !== "https:" || !navigator.serviceWorker || (await install())) return;
  if (sessionStorage.getItem(DISMISSED) || !(await readAuthority())) return;
  const show = element("button", { type: "button", class: "primary" }, "Show me how");
  const later = element("button", { type: "button", class: "quiet" }, "Not now");
  const banner = element(
    "section",
    { class: "trust-offer", "aria-label": "Offline use" },
    element("link", { rel: "stylesheet", href: "/static/phone/trust.css" }),
    element("p", {}, WHY),
    element("div", { class: "actions" }, later, show),
  );
  show.addEventListener("click", openTrustGuide);
  later.addEventListener("click", () => {
    sessionStorage.setItem(DISMISSED, "yes");
    banner.remove();
  });
  container.append(banner);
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
