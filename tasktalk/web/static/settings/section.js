// One part of a page of Settings, which shows its own problems.

import { call } from "../api.js";
import { element } from "../dom.js";
import { showProblem } from "../shell/notice.js";

export class Section {
  #problem = element("p", { class: "problem", role: "alert" });
  #failedToUpdate = false;
  #refresh;
  #update;

  constructor({ title, build }, { session, store, actions, refresh }) {
    this.session = session;
    this.store = store;
    this.actions = actions;
    this.#refresh = refresh;
    this.body = element("div", { class: "stack", hidden: "" });
    const heading = element("h3", { tabindex: "-1" }, title);
    this.node = element("section", { "aria-label": title }, heading, this.body, this.#problem);
    this.#update = build(this);
  }

  call(method, route, body) {
    return call(this.session, method, route, body);
  }

  async update(me) {
    if (this.#failedToUpdate) this.#problem.textContent = "";
    this.#failedToUpdate = !(await this.#attempt(async () => this.#update(await me)));
    if (!this.#failedToUpdate) this.body.hidden = false;
  }

  /** Does what the person asked for, and then shows how things stand. */
  async act(work) {
    this.#problem.textContent = "";
    await this.#attempt(work);
    await this.#refresh();
    if (document.activeElement === document.body) this.node.firstChild.focus(); // its row is gone
  }

  /** A button that acts, and ignores presses while it does. */
  button(text, attributes, work) {
    const button = element("button", { type: "button", ...attributes }, text);
    button.addEventListener("click", async () => {
      if (button.ariaDisabled) return;
      button.ariaDisabled = "true";
      await this.act(work).finally(() => (button.ariaDisabled = null));
    });
    return button;
  }

  async #attempt(work) {
    try {
      await work();
      return true;
    } catch (error) {
      showProblem(this.#problem, error);
      return false;
    }
  }
}
