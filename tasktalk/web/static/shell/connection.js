import { element, on } from "../dom.js";
import { counted } from "./parts.js";

/** A line that is empty unless the server is out of reach. */
export function connectionLine(store) {
  const line = element("p", { class: "connection", role: "status" });
  const update = () => {
    const text = store.status === "offline" ? describeOffline(store.waiting) : "";
    if (line.textContent !== text) line.textContent = text;
  };
  on(store, "status", update);
  on(store, "change", update);
  return line;
}

function describeOffline(waiting) {
  if (waiting) return `Offline. ${counted(waiting, "change")} waiting to be sent.`;
  return "Offline. You can still tick and add tasks.";
}
