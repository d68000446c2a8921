import { confirm } from "../dialog.js";
import { element } from "../dom.js";
import { Queue } from "../store/queue.js";
import { button, counted } from "./parts.js";

const WHEN = "Sending resumes when the same person signs in here again.";

/** Tells, on the sign-in screen, of the changes that wait. Returns what brings that up to date. */
export function showUnsent(container) {
  const line = element("p", { role: "status" });
  const discard = button({}, askToDiscard, "Discard unsent changes");
  const node = element("div", { hidden: "" }, line, element("p", {}, discard));
  container.querySelector("h2").before(node);

  function update() {
    const total = container.hidden ? 0 : Queue.total;
    node.hidden = total === 0;
    line.textContent = total ? `${counted(total, "change")} waiting on this device. ${WHEN}` : "";
  }

  async function askToDiscard() {
    const loss = `${counted(Queue.total, "change")} not yet sent would be lost.`;
    if (await confirm("Discard unsent changes?", loss, "Discard")) Queue.forgetAll();
    update();
  }

  addEventListener("storage", () => container.hidden || update());
  return update;
}
