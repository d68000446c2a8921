// An installed app has no address bar, and on iOS it does not share Safari's sign-in.

import { element } from "../dom.js";

const NO_LINK = "That is not a sign-in link. Paste the whole of it.";

/** In an installed app, adds a box that takes a sign-in link or an invitation. */
export function offerPaste(container) {
  if (!matchMedia("(display-mode: standalone)").matches) return;
  const link = element("input", { inputmode: "url", autocomplete: "off", required: "" });
  const problem = element("p", { class: "problem", role: "status" });
  const form = element(
    "form",
    {},
    element("label", { class: "field" }, "Sign-in link", link),
    element("p", { class: "hint" }, "Settings makes one, in a browser where you are signed in."),
    problem,
    element("p", {}, element("button", { class: "primary" }, "Sign in")),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [fragment] = /#(code|invite)=\S+/.exec(link.value) ?? [];
    problem.textContent = fragment ? "" : NO_LINK;
    if (!fragment) return;
    form.reset();
    location.replace(fragment);
  });
  container.querySelector("h2").after(form);
}
