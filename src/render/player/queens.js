import { OUTLINES, chessboard, connect, squaresOf, stamp } from "./drawing.js";
import { replay, unchain } from "./history.js";

/** @import { Scene, Square } from "./drawing.js" */
/** @import { Step } from "./history.js" */

/**
 * @param {Square} first
 * @param {Square} second
 * @returns {boolean}
 */
function attacks([row, column], [otherRow, otherColumn]) {
  const [down, across] = [Math.abs(row - otherRow), Math.abs(column - otherColumn)];
  return down === 0 ? across > 0 : across === 0 || down === across;
}

/**
 * The search for queens, over the squares that they attack.
 * @param {Element} board
 * @param {{n: number, placed: Square[], blocked: Square[], nodes: number, steps: Step[]}} recording
 * @returns {Scene}
 */
export function queensScene(board, { n, placed, blocked, nodes, steps }) {
  const layer = chessboard(board, n, n);
  const squares = squaresOf(n, n);
  const { states, solutions } = replay(steps, nodes);
  const hasSkips = states[steps.length].skips > 0;
  /** @type {Scene["legend"]} */
  const legend = [["attacked", OUTLINES.square, "attacked"], ["cross", OUTLINES.cross, "conflict"]];
  if (hasSkips) legend.push(["skipped", OUTLINES.hatch, "skipped by symmetry"]);
  if (placed.length) legend.push(["given", OUTLINES.crown, "given"]);
  if (blocked.length) legend.push(["barrier", OUTLINES.block, "blocked"]);

  /** @type {Scene["show"]} */
  function show(position) {
    const state = states[position];
    const [kind, focus, weight] = state.step;
    const [square] = focus;
    const path = unchain(state.path);
    const queens = [...path, ...placed];
    const isRefused = kind === "conflict" || kind === "blocked";
    const attacker = isRefused && queens.find((queen) => attacks(queen, square));

    layer.replaceChildren();
    const attacked = squares.filter((at) => queens.some((queen) => attacks(queen, at)));
    stamp(layer, "attacked", OUTLINES.square, kind === "solution" ? [] : attacked);
    stamp(layer, "skipped", OUTLINES.hatch, unchain(state.skipped));
    stamp(layer, "barrier", OUTLINES.block, blocked);
    if (attacker) connect(layer, "ray", [attacker, square]);
    stamp(layer, "queen", OUTLINES.crown, path);
    stamp(layer, "given", OUTLINES.crown, placed);
    if (isRefused) stamp(layer, "cross", OUTLINES.cross, focus);
    stamp(layer, "focus", OUTLINES.frame, focus);

    /** @type {Record<string, string>} */
    const messages = {
      start: "The search tries each row from left to right.",
      place: `Place a queen on ${square}.`,
      conflict: `${square} is attacked by the queen on ${attacker}.`,
      blocked: attacker ? `${square} is ruled out by the queen given on ${attacker}.` : `${square} is blocked.`,
      skip: `Skip ${square}: symmetry accounts for it.`,
      undo: `Take back the queen on ${square}.`,
      solution: weight === 1 ? `Solution ${state.solutions}.` : `A solution. By symmetry it counts for ${weight}.`,
    };
    const counters = { Solutions: state.solutions, Nodes: state.nodes, Conflicts: state.failures };
    return { kind, message: messages[kind], counters: hasSkips ? { ...counters, Skipped: state.skips } : counters };
  }
  return { length: steps.length, solutions, legend, show, beats: (at) => (states[at].step[0] === "solution" ? 4 : 1) };
}
