// Small pieces that the shell and the task views are built from.

import { element } from "../dom.js";

const STARTS_IN_URDU = /^\P{L}*\p{Script=Arabic}/u;

export function button(attributes, onClick, ...children) {
  const node = element("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

export function field(label, control, className = "") {
  return element("label", { class: `field ${className}` }, label, control);
}

/** Shows a person's own words, in their direction and typeface. */
export function setWords(node, words) {
  node.textContent = words;
  node.dir = "auto";
  if (STARTS_IN_URDU.test(words)) node.lang = "ur";
  else node.removeAttribute("lang");
  return node;
}

/** For a sentence of the page's own: shortened, and kept from turning the words around it. */
export function quoted(words, limit = 60) {
  const letters = [...words];
  const shown = letters.length > limit ? `${letters.slice(0, limit).join("")}…` : words;
  return `“\u2068${shown}\u2069”`;
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Makes `nodes` the children of `parent`, touching only those that are out of place. */
export function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    // One node that moved down is stepped over, so that all the rest need not move up.
    if (next !== node && next?.nextSibling === node && next !== nodes[index + 1]) next = node;
    if (next === node) next = node.nextSibling;
    else parent.insertBefore(node, next);
  });
}
