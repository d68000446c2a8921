// Small pieces that the shell and the task views are built from.

import { element } from "../dom.js";
import { direction, t } from "../labels/labels.js";
import { directionOf, setDirection } from "../labels/script.js";
import { icon } from "./icons.js";

export function button(attributes, onClick, ...children) {
  const node = element("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

export function toolButton(iconName, label, onClick) {
  const attributes = { class: "quiet tool", "aria-label": label, title: label };
  return button(attributes, onClick, icon(iconName));
}

export function dismissButton(onClick) {
  return toolButton("close", t`Dismiss`, onClick);
}

export function field(label, control, className = "") {
  return element("label", { class: `field ${className}` }, label, control);
}

/** Each choice is `[value, name]`. The chosen one stays if it is still among them. */
export function setChoices(select, choices, chosen = select.value) {
  select.replaceChildren(...choices.map(([value, name]) => element("option", { value }, name)));
  select.value = chosen ?? "";
  if (select.selectedIndex < 0) select.selectedIndex = 0;
  return select;
}

/** A row of a `ul.rows`. */
export function row(name, detail, ...controls) {
  const lines = [words(name), element("small", { class: "hint" }, detail)];
  const buttons = controls.length ? [element("span", { class: "controls" }, ...controls)] : [];
  return element("li", {}, element("span", { class: "described" }, ...lines), ...buttons);
}

/** A person's own words, in their direction and typeface. */
export function words(text) {
  return setWords(element("bdi"), text);
}

export function setWords(node, text) {
  node.textContent = text;
  return setDirection(node, text);
}

/** For a sentence of the page's own: shortened, and kept from turning the words around it. */
export function quoted(text, limit = 60) {
  const letters = [...text];
  const shown = letters.length > limit ? `${letters.slice(0, limit).join("")}…` : text;
  const isolate = (directionOf(text) ?? direction) === "rtl" ? "\u2067" : "\u2066";
  return t`“${`${isolate}${shown}\u2069`}”`;
}

export function countTasks(count) {
  return count === 1 ? t`1 task` : t`${count} tasks`;
}

export function countChanges(count) {
  return count === 1 ? t`1 change` : t`${count} changes`;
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
