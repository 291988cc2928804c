import { OUTLINES, amount, axes, draw, squaresOf, stamp } from "./drawing.js";

/** @import { Scene, Square } from "./drawing.js" */
/** @typedef {{name: string, block: number, clockwise: boolean}} Turn */
/** @typedef {{arrangement: number[], clues: number[]}} Layout */

const BLOCK_NAMES = ["top left", "top right", "bottom left", "bottom right"];
const TURN_BEATS = 5;
const KEYFRAMES = 10;

/**
 * Lets an element come to rest from an angle about a point.
 * @param {SVGElement} element
 * @param {Square} pivot Down, then across, in units.
 * @param {number} degrees
 * @param {number} duration
 * @param {boolean} [shrinks] Whether it is a square that must stay within its upright outline.
 * @returns {void}
 */
function swing(element, [y, x], degrees, duration, shrinks = false) {
  element.style.transformOrigin = `${x}px ${y}px`;
  const transform = Array.from({ length: KEYFRAMES + 1 }, (_, index) => {
    const angle = ((degrees * Math.PI) / 180) * (1 - index / KEYFRAMES);
    return `rotate(${angle}rad) scale(${shrinks ? 1 / (Math.cos(angle) + Math.abs(Math.sin(angle))) : 1})`;
  });
  element.animate({ transform }, { duration, easing: "ease-in-out" });
}

/**
 * Outlines the block of a turn, with an arrow round its centre.
 * @param {Element} board
 * @param {number} block
 * @param {boolean} clockwise
 * @returns {void}
 */
function markTurn(board, block, clockwise) {
  const [y, x] = [(block >> 1) * 30, (block & 1) * 30];
  draw(board, "rect", { class: "turned", x, y, width: 60, height: 60 });
  const transform = `translate(${x + 30} ${y + 30}) scale(${clockwise ? 1 : -1} 1)`;
  draw(board, "circle", { class: "hub", r: 4.6, transform });
  draw(board, "path", { class: "arrow", transform, d: "M0 2.8A2.8 2.8 0 1 1 2.8 0m-1.4-1.1l1.4 1.4l1.1-1.6" });
}

/**
 * The turns of a rotating sudoku, and then its empty cells filled in reading order.
 * @param {Element} board
 * @param {{spin: boolean, turns: Turn[], layouts: Layout[], grid: number[] | null}} recording
 *   There is a layout before the first turn and after each.
 * @param {{aside: HTMLElement}} parts
 * @returns {Scene}
 */
export function rotatingScene(board, { spin, turns, layouts, grid }, { aside }) {
  const list = aside.appendChild(document.createElement("ol"));
  const items = turns.map((turn) => {
    const item = list.appendChild(document.createElement("li"));
    item.textContent = `${BLOCK_NAMES[turn.block]} ${turn.clockwise ? "↻" : "↺"}`;
    return item;
  });
  const empty = layouts[turns.length].clues.flatMap((clue, cell) => (clue || !grid ? [] : [cell]));
  const length = turns.length + empty.length;
  const digitsRule = `The digits ${spin ? "turn with their box, and so change" : "do not turn with their box, and so keep their"} places in it.`;

  /** @type {Scene["show"]} */
  function show(position, from, milliseconds) {
    const made = Math.min(position, turns.length);
    const filled = empty.slice(0, position - made);
    const { arrangement, clues } = layouts[made];
    // The new layout is drawn, and swings into place from where the old one was.
    const isAnimated = Math.abs(position - from) === 1 && milliseconds > 0;
    const moving = isAnimated ? turns[Math.min(position, from)] : undefined;
    const degrees = moving?.clockwise === position > from ? -90 : 90;
    const duration = milliseconds * TURN_BEATS * 0.7;
    const [top, left] = moving ? [moving.block >> 1, moving.block & 1] : [NaN, NaN];

    board.replaceChildren();
    axes(board, 9, 9);
    const [resting, block] = [draw(board, "g"), draw(board, "g")];
    if (moving) swing(block, [top * 30 + 30, left * 30 + 30], degrees, duration, true);
    squaresOf(3, 3).forEach(([band, stack], place) => {
      const moves = [0, 1].includes(band - top) && [0, 1].includes(stack - left);
      const box = draw(moves ? block : resting, "g");
      const [y, x] = [band * 30, stack * 30];
      const outline = { x, y, width: 30, height: 30 };
      draw(box, "rect", { class: "box", ...outline });
      draw(box, "rect", { class: "tint", fill: `hsl(${arrangement[place] * 160} 75% 55%)`, ...outline });
      draw(box, "path", { class: "rules", d: `M${x} ${y}m10 0v30m10-30v30m-20-20h30m-30 10h30` });
      if (moves && !spin) swing(box, [y + 15, x + 15], -degrees, duration, true);
      for (const [down, across] of squaresOf(3, 3)) {
        const cell = (band * 3 + down) * 9 + stack * 3 + across;
        const digit = filled.includes(cell) ? grid?.[cell] : clues[cell];
        if (!digit) continue;
        const centre = { x: x + across * 10 + 5, y: y + down * 10 + 5 };
        const text = draw(box, "text", { class: clues[cell] ? "clue" : "filled", "data-cell": cell, ...centre }, String(digit));
        if (moves && spin) swing(text, [centre.y, centre.x], -degrees, duration);
      }
    });

    const counters = { "Turns made": made, "Turns left": turns.length - made, "Cells filled": filled.length };
    if (!grid) return { kind: "dead", message: "No turns lead to a grid that can be completed.", counters };
    // A step back undoes the step after this position.
    const isBack = from === position + 1;
    const latest = isBack ? position : position - 1;
    items.forEach((item, index) => (item.className = index === latest ? (isBack ? "undone" : "current") : index < made ? "done" : ""));
    if (latest < 0 && length > 0) {
      return { kind: "start", message: `The puzzle as given. Each box keeps its colour. ${digitsRule}`, counters };
    }
    const ending = `The grid is complete, after ${amount(turns.length, "turn")} and ${amount(empty.length, "filled cell")}.`;
    if (turns[latest]) {
      const { name, block: which, clockwise } = turns[latest];
      const isClockwise = clockwise !== isBack;
      markTurn(board, which, isClockwise);
      const move = `the ${BLOCK_NAMES[which]} block turns ${isClockwise ? "" : "anti"}clockwise`;
      const message = `Turn ${latest + 1} of ${turns.length}${isBack ? ` is taken back: ${move}` : `: ${move} (written ${name})`}.`;
      return position < length ? { kind: "turn", message, counters } : { kind: "solution", message: `${message} ${ending}`, counters };
    }
    if (position === length) return { kind: "solution", message: ending, counters };
    const cell = empty[latest - turns.length];
    /** @type {Square} */
    const square = [Math.floor(cell / 9), cell % 9];
    stamp(board, "focus", OUTLINES.frame, [square]);
    return { kind: "fill", message: isBack ? `The ${grid[cell]} in ${square} is taken back.` : `Write ${grid[cell]} in ${square}.`, counters };
  }
  return {
    length,
    solutions: grid ? [length] : [],
    wordiest: [],
    legend: [],
    rules: `A turn moves a block of four boxes a quarter round. ${digitsRule} Answers write the blocks as 0 to 3, in reading order, `
      + "with ' for anticlockwise.",
    show,
    beats: (at) => (at > 0 && at <= turns.length ? TURN_BEATS : 1),
  };
}
