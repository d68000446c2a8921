// Ignores taps that can't have been meant for the control that they land on.

const DOUBLE_TAP_MS = 450;
const SAME_PLACE_PX = 20;
/** Quicker than this, a person has not yet seen that something moved. */
const REACTION_MS = 350;
const CONTROLS = "a, button, summary, label:has([type=checkbox]), [type=checkbox]";

const movedAt = new WeakMap();

/** For an element that has just come where another was. */
export function markMoved(node) {
  movedAt.set(node, performance.now());
}

/** Marks an element whenever something above it, such as a banner, pushes it along. */
export function watchForShifts(node) {
  let top = null;
  new ResizeObserver(() => {
    const now = node.offsetParent && node.getBoundingClientRect().top;
    if (now !== null && top !== null && now !== top) markMoved(node);
    top = now;
  }).observe(node);
}

/** Drops the second of a double tap, and a tap on what has just moved. Keys are not affected. */
export function guardTaps() {
  let last = null;
  let isSlip = false;
  const judge = (event) => (isSlip = isSecondTap(event, last) || hasJustMoved(event));
  addEventListener("pointerdown", judge, true);
  addEventListener(
    "click",
    (event) => {
      if (event.detail === 0 || !event.target.closest(CONTROLS)) return;
      last = event;
      if (!isSlip && !hasJustMoved(event)) return;
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );
}

function isSecondTap(event, last) {
  if (!last || event.timeStamp - last.timeStamp > DOUBLE_TAP_MS) return false;
  return Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < SAME_PLACE_PX;
}

function hasJustMoved(event) {
  return event.composedPath().some((node) => event.timeStamp - movedAt.get(node) < REACTION_MS);
}
