import { element } from "../dom.js";

const SVG = "http://www.w3.org/2000/svg";
const PATHS = {
  earlier: "M4 12a8 8 0 1 0 2.6-5.9L4 8.5M4 4v4.5h4.5M12 8v4l3 2",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  new: "M12 5v14M5 12h14",
  options: "M5 10v4M9.7 5v14M14.3 8v8M19 11v2",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7 7h10v10H7z",
};

export function icon(name) {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.append(path);
  return svg;
}

export function iconButton(name, label, kind = "quiet") {
  const attributes = { type: "button", class: `round ${kind}`, "aria-label": label, title: label };
  return element("button", attributes, icon(name));
}
