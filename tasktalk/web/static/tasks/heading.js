import { element } from "../dom.js";
import { series, t } from "../labels/labels.js";
import { button, countTasks, setWords, toolButton } from "../shell/parts.js";
import { describeToday } from "./dates.js";

/** A view's name and size, and what may be done to it. */
export class Heading {
  title = element("h2", { tabindex: -1 });
  #about = element("p", { class: "hint" });
  #userId;
  #list;
  #tools;
  #whose;

  constructor(userId, { share, editList, reorder, showOnlyMine }) {
    this.#userId = userId;
    this.#tools = {
      reorder: toolButton("reorder", t`Reorder`, reorder),
      share: toolButton("people", t`Share`, () => share(this.#list)),
      edit: toolButton("settings", t`Edit list`, () => editList(this.#list)),
    };
    this.#tools.reorder.classList.add("reorder");
    this.#whose = element(
      "div",
      { class: "segments", role: "group", "aria-label": t`Whose tasks` },
      button({}, () => showOnlyMine(true), t`Mine`),
      button({}, () => showOnlyMine(false), t`Everyone’s`),
    );
    const names = element("hgroup", {}, this.title, this.#about);
    const tools = element("div", { class: "tools" }, ...Object.values(this.#tools), this.#whose);
    this.node = element("header", {}, names, tools);
  }

  render({ key, title, list, isAgenda }, { openCount, sharesAList, onlyMine, isReordering }) {
    this.#list = list;
    if (this.title.textContent !== title) setWords(this.title, title);
    const others = (list?.members ?? []).filter((member) => member.id !== this.#userId);
    const about = [
      key === "today" && describeToday(),
      openCount > 0 && countTasks(openCount),
      others.length > 0 && t`Shared with ${series(others.map((member) => member.name))}`,
    ];
    this.#about.textContent = about.filter(Boolean).join(" · ") || "\u00a0";
    const { reorder, share, edit } = this.#tools;
    share.hidden = edit.hidden = !list || list.is_default;
    Object.assign(reorder, { hidden: !list, ariaPressed: String(isReordering) });
    this.#whose.hidden = !isAgenda || !sharesAList;
    this.#whose.firstChild.ariaPressed = String(onlyMine);
    this.#whose.lastChild.ariaPressed = String(!onlyMine);
  }
}
