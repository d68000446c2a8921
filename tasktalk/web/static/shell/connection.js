import { element, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { countChanges } from "./parts.js";

/** A line that is empty unless changes can't be sent. */
export function connectionLine(store) {
  const line = element("p", { class: "connection", role: "status" });
  const update = () => {
    const text = describe(store);
    if (line.textContent !== text) line.textContent = text;
  };
  on(store, "status", update);
  on(store, "change", update);
  return line;
}

function describe({ status, waiting, isStalled }) {
  const changes = countChanges(waiting);
  const refusing = t`TaskTalk is not taking changes just now. ${changes} waiting to be sent.`;
  if (status !== "offline") return isStalled ? refusing : "";
  if (waiting) return t`Offline. ${changes} waiting to be sent.`;
  return t`Offline. You can still tick and add tasks.`;
}
