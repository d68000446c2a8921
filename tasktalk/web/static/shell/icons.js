import { element } from "../dom.js";

const SVG = "http://www.w3.org/2000/svg";
const CALENDAR = "M6 5h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z";
const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  add: "M12 5v14M5 12h14",
  browse: "M4 6h16M4 12h16M4 18h16",
  cart: `M3 4h2.5l2 11h11l2-8H6${circle(9, 19, 1)}${circle(17, 19, 1)}`,
  chat: "M12 4a8 8 0 0 1 0 16H4v-8a8 8 0 0 1 8-8z",
  close: "M6 6l12 12M18 6 6 18",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  earlier: "M4 12a8 8 0 1 0 2.6-5.9L4 8.5M4 4v4.5h4.5M12 8v4l3 2",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  grip: "M5 9h14M5 15h14",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  list: "M9 7h11M9 12h11M9 17h11M4.5 7H5M4.5 12H5M4.5 17H5",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  options: "M5 10v4M9.7 5v14M14.3 8v8M19 11v2",
  people: `${circle(9, 8, 3)}M3 19a6 5 0 0 1 12 0M16 5a3 3 0 0 1 0 6M18 14.5a5 5 0 0 1 3 4.5`,
  person: `${circle(12, 8, 3.5)}M5 20a7 6 0 0 1 14 0`,
  rename: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  reorder: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  repeat: "M4 11V9a2 2 0 0 1 2-2h14l-3-3M20 13v2a2 2 0 0 1-2 2H4l3 3",
  search: `${circle(11, 11, 6)}M16 16l4 4`,
  send: "M12 19V5M6 11l6-6 6 6",
  settings: `M4 8h8M18 8h2M4 16h2M12 16h8${circle(15, 8, 3)}${circle(9, 16, 3)}`,
  steps: "M6 4v8a3 3 0 0 0 3 3h10M15 11l4 4-4 4",
  stop: "M7 7h10v10H7z",
  today: `${circle(12, 12, 4)}M12 3v2M12 19v2M3 12h2M19 12h2M6 6l1 1M17 17l1 1M6 18l1-1M17 7l1-1`,
  upcoming: `${CALENDAR}M4 10h16M8 3v4M16 3v4`,
};

/** A decoration, which screen readers skip. */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}

export function iconButton(name, label, kind = "quiet") {
  const attributes = { type: "button", class: `round ${kind}`, "aria-label": label, title: label };
  return element("button", attributes, icon(name));
}
