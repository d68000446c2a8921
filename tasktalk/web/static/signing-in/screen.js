// What is shown while nobody is signed in.

import { confirm } from "../dialog.js";
import { element } from "../dom.js";
import { chooseLanguage, language, t } from "../labels/labels.js";
import { button, countChanges, field } from "../shell/parts.js";
import { Queue } from "../store/queue.js";

export class SignInScreen {
  #waiting = element("p", { role: "status" });
  #unsent = element(
    "div",
    {},
    this.#waiting,
    element("p", {}, button({}, () => this.#askToDiscard(), t`Discard unsent changes`)),
  );
  #forOwner = element(
    "section",
    {},
    element("h3", {}, t`If you run TaskTalk`),
    element("p", {}, t`Run this on its computer. The link that it prints signs in the owner.`),
    element("pre", { dir: "ltr" }, element("code", {}, "tasktalk link")),
    element("p", { class: "hint" }, t`In a clone, that is ${"\u2066./run link\u2069"}.`),
  );
  #node = element(
    "main",
    { class: "signed-out", hidden: "" },
    element(
      "h1",
      { class: "brand" },
      element("img", { src: "/static/icon.svg", alt: "", width: 24, height: 24 }),
      "TaskTalk",
    ),
    this.#unsent,
    element("h2", {}, t`Sign in with a link`),
    // An installed app has no address bar, and on iOS it does not share Safari's sign-in.
    matchMedia("(display-mode: standalone)").matches ? pasteForm() : "",
    element("p", {}, t`Make one under Settings › Devices, wherever you are still signed in.`),
    element("p", {}, t`Or ask the household’s owner, who makes one under Settings › Household.`),
    this.#forOwner,
    language === "ur"
      ? button({ class: "quiet", lang: "en" }, () => chooseLanguage("en"), "English")
      : button({ class: "quiet", lang: "ur" }, () => chooseLanguage("ur"), "اردو"),
  );

  constructor() {
    document.body.append(this.#node);
    addEventListener("storage", () => this.#update());
  }

  /** A member who has just left is not told of the command, which would make them the owner. */
  show(lastUserId = "owner") {
    this.#node.hidden = false;
    this.#forOwner.hidden = lastUserId !== "owner";
    this.#update();
  }

  hide() {
    this.#node.hidden = true;
    this.#update();
  }

  #update() {
    const total = this.#node.hidden ? 0 : Queue.total;
    const waiting = t`${countChanges(total)} waiting on this device. They are kept until the same
      person signs in here again.`;
    this.#unsent.hidden = total === 0;
    this.#waiting.textContent = total ? waiting : "";
  }

  async #askToDiscard() {
    const loss = t`${countChanges(Queue.total)} not yet sent would be lost.`;
    if (await confirm(t`Discard unsent changes?`, loss, t`Discard`)) Queue.forgetAll();
    this.#update();
  }
}

function pasteForm() {
  const link = element("input", { inputmode: "url", autocomplete: "off", required: "" });
  const problem = element("p", { class: "problem", role: "status" });
  const submit = element("p", {}, element("button", { class: "primary" }, t`Sign in`));
  const form = element("form", {}, field(t`Sign-in link`, link), problem, submit);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [fragment] = /#(code|invite)=\S+/.exec(link.value) ?? [];
    problem.textContent = fragment ? "" : t`That is not a sign-in link. Paste the whole of it.`;
    if (!fragment) return;
    form.reset();
    location.replace(fragment);
  });
  return form;
}
