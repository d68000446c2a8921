import { element } from "../dom.js";
import { arrange } from "../shell/parts.js";

const BLOCK_ROWS = { least: 8, usual: 32, most: 96 };

/** A heading and its rows. They go in blocks, which the browser skips while out of sight. */
export class Section {
  #list = element("div", { role: "list" });
  /** By the key of the row at which each was cut. */
  #blocks = new Map();

  constructor(heading) {
    const title = heading ? [element("h3", {}, heading)] : [];
    this.node = element("div", { class: "task-group" }, ...title, this.#list);
  }

  render(rows) {
    const blocks = new Map();
    for (const [key, nodes] of inBlocks(rows)) {
      const block = this.#blocks.get(key) ?? element("div", { class: "block" });
      block.style.setProperty("--rows", nodes.length);
      arrange(block, nodes);
      blocks.set(key, block);
    }
    this.#blocks = blocks;
    arrange(this.#list, [...blocks.values()]);
  }
}

/** Cuts by id, not by place, so that a row that comes or goes leaves later blocks alone. */
function inBlocks(rows) {
  let nodes = [];
  const blocks = new Map([["first", nodes]]);
  for (const { entry, node } of rows) {
    const mayCut = nodes.length >= BLOCK_ROWS.least && entry.key % BLOCK_ROWS.usual === 0;
    if (mayCut || nodes.length >= BLOCK_ROWS.most) blocks.set(entry.key, (nodes = []));
    nodes.push(node);
  }
  return blocks;
}
