import { element } from "../dom.js";
import { notify } from "./notice.js";
import { button } from "./parts.js";

/** A strip above every view. Each choice is `[name, work]`, and the first is the usual one. */
export function banner(label, lines, choices, ...more) {
  const choose = async (work) => {
    node.inert = true;
    try {
      await work();
    } catch (error) {
      notify(error);
    }
    node.inert = false;
  };
  const buttons = choices.map(([name, work], place) =>
    button({ class: place ? "" : "primary" }, () => choose(work), name),
  );
  const node = element(
    "section",
    { class: "banner", "aria-label": label },
    element("div", { class: "about" }, ...lines),
    element("div", { class: "actions" }, ...buttons, ...more),
  );
  return node;
}
