import { element } from "../dom.js";
import { icon } from "../shell/icons.js";
import { button, counted, setWords } from "../shell/parts.js";
import { describeToday } from "./dates.js";

/** A view's name and size, and what may be done to its list. */
export class Heading {
  title = element("h2", { tabindex: -1 });
  #about = element("p", { class: "hint" });
  #userId;
  #list;
  #share;
  #forOwner;

  constructor(userId, actions) {
    const tool = (name, iconName, act) =>
      button({ class: "quiet", "aria-label": name, title: name }, act, icon(iconName));
    this.#userId = userId;
    const share = () => actions.share(this.#list);
    this.#share = button({ class: "quiet" }, share, icon("people"), "Share");
    this.#forOwner = [
      tool("Rename list", "rename", () => actions.renameList(this.#list)),
      tool("Delete list", "delete", () => actions.removeList(this.#list)),
    ];
    const names = element("hgroup", {}, this.title, this.#about);
    this.node = element("header", {}, names, this.#share, ...this.#forOwner);
  }

  render({ key, title, list }, openCount) {
    this.#list = list;
    if (this.title.textContent !== title) setWords(this.title, title);
    const others = (list?.members ?? []).filter((member) => member.id !== this.#userId);
    const about = [
      key === "today" && describeToday(),
      openCount > 0 && counted(openCount, "task"),
      others.length > 0 && `Shared with ${others.map((member) => member.name).join(", ")}`,
    ];
    this.#about.textContent = about.filter(Boolean).join(" · ") || "\u00a0";
    this.#share.hidden = !list || list.is_default;
    const mayManage = list?.owner === this.#userId && !list.is_default;
    for (const tool of this.#forOwner) tool.hidden = !mayManage;
  }
}
