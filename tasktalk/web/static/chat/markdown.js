// Draws the Markdown that replies use: bold, backslash escapes, lists and tables.
// Anything else, links, images and HTML included, stays text.

import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { directionOf, setDirection } from "../labels/script.js";

const ESCAPE = /\\([!-/:-@[-`{-~])/g;
const ESCAPE_OR_BOLD = /\\.|\*\*((?:\\.|[^\\])+?)\*\*/gs;
const CELL = /\|((?:\\.|[^\\|])*)(?=\|)/gs;
const TABLE_RULE = /^\|(?: *:?-+:? *\|)+$/;

const CHECK_BOX = /^ *[-*] \[([ xX])\] /;
const BULLET = /^[-*] /;
const NUMBER = /^(\d+)\. /;

/** The first that matches a line decides its kind; a run of lines of one kind is a block. */
const KINDS = [
  { pattern: /^\s*$/, draw: () => [] },
  { pattern: CHECK_BOX, draw: checklist },
  { pattern: BULLET, draw: bulletList },
  { pattern: NUMBER, draw: numberedList },
  { pattern: /^\|.*\|$/, draw: table },
  { pattern: /^/, draw: paragraph },
];

/** Returns an array of block elements. */
export function renderMarkdown(text) {
  const blocks = [];
  for (const line of text.split("\n")) {
    const kind = KINDS.find(({ pattern }) => pattern.test(line));
    if (blocks.at(-1)?.kind !== kind) blocks.push({ kind, lines: [] });
    blocks.at(-1).lines.push(line);
  }
  return blocks.flatMap(({ kind, lines }) => kind.draw(lines));
}

function paragraph(lines) {
  return element("p", {}, ...lines.join("\n").split(/(?<=\n)/).map(ownWay));
}

/** An agent may answer in English inside an Urdu reply. Titles, which are bold, don't count. */
function ownWay(line) {
  const node = element("span", { class: "line" }, ...inline(line));
  const direction = directionOf(line.replace(ESCAPE_OR_BOLD, ""));
  if (direction) node.dir = direction;
  return node;
}

function bulletList(lines) {
  return element("ul", {}, ...listItems(lines, BULLET));
}

function numberedList(lines) {
  return element("ol", { start: NUMBER.exec(lines[0])[1] }, ...listItems(lines, NUMBER));
}

function listItems(lines, marker) {
  return lines.map((line) => element("li", {}, ...titleFirst(line.replace(marker, ""))));
}

/** A task's title runs its own way, and its details that of the reply. */
function titleFirst(text) {
  const [title, ...details] = text.split(/(?= · )/);
  return [setDirection(element("bdi", {}, ...inline(title)), title), ...inline(details.join(""))];
}

function checklist(lines) {
  const items = listItems(lines, CHECK_BOX);
  items.forEach((item, index) => {
    const done = CHECK_BOX.exec(lines[index])[1] !== " ";
    const label = done ? t`Done` : t`Not done`;
    item.classList.toggle("done", done);
    item.style.setProperty("--indent", lines[index].search(/\S/));
    item.prepend(element("span", { class: "box", role: "img", "aria-label": label }));
  });
  return element("ul", { class: "checklist" }, ...items);
}

function table(lines) {
  const [header, rule = "", ...rows] = lines;
  if (!TABLE_RULE.test(rule)) return paragraph(lines);
  return element(
    "table",
    {},
    element("thead", {}, tableRow(header, "th")),
    element("tbody", {}, ...rows.map((row) => tableRow(row, "td"))),
  );
}

function tableRow(line, tag) {
  const cells = Array.from(line.matchAll(CELL), ([, cell]) => titleFirst(cell.trim()));
  return element("tr", {}, ...cells.map((cell) => element(tag, {}, ...cell)));
}

function inline(text) {
  const nodes = [];
  let start = 0;
  for (const { 0: whole, 1: bold, index } of text.matchAll(ESCAPE_OR_BOLD)) {
    if (bold === undefined) continue;
    // With a direction of its own, an Urdu title cannot reorder an English sentence.
    const name = setDirection(element("strong", {}, unescaped(bold)), bold);
    nodes.push(unescaped(text.slice(start, index)), name);
    start = index + whole.length;
  }
  return [...nodes, unescaped(text.slice(start))];
}

function unescaped(text) {
  return text.replace(ESCAPE, "$1");
}
