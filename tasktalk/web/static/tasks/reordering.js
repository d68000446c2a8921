// Moves a row among those of its run: by dragging its handle, or by the arrow keys.

const EDGE_PX = 60;
const SCROLL_PX_A_FRAME = 12;

/** `move(row, run, place)` is given the run without the row, and the row's new place in it. */
export function allowReordering(groups, scroller, move) {
  const runOf = (row) => groups.rows.filter(({ entry }) => entry.run === row.entry.run);

  function moveTo(row, place) {
    const run = runOf(row);
    if (!run[place] || run[place] === row) return;
    move(row, run.filter((other) => other !== row), place);
  }

  groups.node.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const row = step && groups.rowAt(event.target);
    if (!row?.entry.canMove || !(event.altKey || event.target === row.handle)) return;
    event.preventDefault();
    moveTo(row, runOf(row).indexOf(row) + step);
    requestAnimationFrame(() => row.node.scrollIntoView({ block: "nearest" }));
  });

  groups.node.addEventListener("pointerdown", async (event) => {
    const row = event.target.closest(".handle:enabled") && groups.rowAt(event.target);
    if (!row || event.button !== 0) return;
    const target = await drag(event, row, runOf(row), scroller);
    if (target) moveTo(row, runOf(row).indexOf(target));
  });
}

/** Resolves to the row whose place it was dropped in, or to null if the drag was given up. */
function drag(start, row, run, scroller) {
  const ending = new AbortController();
  const listen = (type, listener) => addEventListener(type, listener, { signal: ending.signal });
  let y = start.clientY;
  let target = row;

  function follow() {
    if (ending.signal.aborted) return;
    const { top, bottom } = scroller.getBoundingClientRect();
    const pull = y === start.clientY ? 0 : (y > bottom - EDGE_PX) - (y < top + EDGE_PX);
    scroller.scrollTop += pull * SCROLL_PX_A_FRAME;
    aim();
    requestAnimationFrame(follow);
  }

  function aim() {
    const under = document.elementFromPoint(start.clientX, y)?.closest(".task");
    const next = run.find((other) => other.node === under) ?? target;
    delete target.node.dataset.drop;
    target = next;
    const side = run.indexOf(target) < run.indexOf(row) ? "before" : "after";
    if (target !== row) target.node.dataset.drop = side;
  }

  row.node.classList.add("dragged");
  follow();
  return new Promise((resolve) => {
    function end(isDropped) {
      aim();
      ending.abort();
      row.node.classList.remove("dragged");
      delete target.node.dataset.drop;
      resolve(isDropped ? target : null);
    }
    listen("pointermove", (event) => (y = event.clientY));
    listen("pointerup", () => end(true));
    listen("pointercancel", () => end(false));
    listen("keydown", (event) => event.key === "Escape" && end(false));
  });
}
