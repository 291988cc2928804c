import { OUTLINES, amount, axes, chessboard, connect, draw, squaresOf, stamp } from "./drawing.js";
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
 * The solutions for which one stands: the first image for each way that the `marked` squares fall.
 * @param {Square[]} queens
 * @param {Square[]} marked
 * @param {number} symmetries 2 for the mirror alone, or 8.
 * @returns {Square[][]}
 */
function imagesOf(queens, marked, symmetries) {
  const last = queens.length - 1;
  const images = new Map();
  for (let code = 0; code < symmetries; code++) {
    /** @type {(square: Square) => Square} */
    const move = (square) => {
      const [row, column] = code & 4 ? square.toReversed() : square;
      return [code & 2 ? last - row : row, code & 1 ? last - column : column];
    };
    const key = [...new Set(marked.map(move).map(String))].toSorted().join(" ");
    if (!images.has(key)) images.set(key, queens.map(move));
  }
  return [...images.values()];
}

/**
 * The search for queens, over the squares that they attack.
 * @param {Element} board
 * @param {{n: number, placed: Square[], blocked: Square[], nodes: number, symmetry: string, steps: Step[]}} recording
 * @param {Element} aside
 * @returns {Scene}
 */
export function queensScene(board, { n, placed, blocked, nodes, symmetry, steps }, aside) {
  axes(board, n, n);
  const layer = chessboard(board, n, n);
  const squares = squaresOf(n, n);
  const { states, solutions } = replay(steps, nodes);
  const hasSkips = states[steps.length].skips > 0;
  const hasPasses = states[steps.length].passes > 0;
  const permutations = Array.from({ length: n }, (_, at) => BigInt(at + 1)).reduce((a, b) => a * b, 1n);
  const rules = "A node is a board on which no two queens attack each other, the empty one included. "
    + "A conflict is a square that was tried and found attacked. Brute force tries every permutation of the columns."
    + (hasPasses ? " A pass fixes the queens of the four edges, and stands for their rotations and reflections too." : "");
  /** @type {Scene["legend"]} */
  const legend = [["attacked", OUTLINES.square, "attacked"], ["cross", OUTLINES.cross, "conflict"]];
  if (hasSkips) legend.push(["skipped", OUTLINES.hatch, "skipped by symmetry"]);
  if (hasPasses) legend.push(["edge", OUTLINES.crown, "edge queen of this pass"]);
  if (placed.length) legend.push(["given", OUTLINES.crown, "given"]);
  if (blocked.length) legend.push(["barrier", OUTLINES.block, "blocked"]);

  /** @type {Scene["show"]} */
  function show(position) {
    const state = states[position];
    const [kind, focus, weight] = state.step;
    const [square] = focus;
    const path = unchain(state.path);
    const queens = [...path, ...placed];
    const isRefused = ["conflict", "blocked", "barred"].includes(kind);
    const attacker = focus[1] ?? queens.find((queen) => isRefused && attacks(queen, square));

    layer.replaceChildren();
    const attacked = squares.filter((at) => queens.some((queen) => attacks(queen, at)));
    stamp(layer, "attacked", OUTLINES.square, kind === "solution" ? [] : attacked);
    stamp(layer, "skipped", OUTLINES.hatch, unchain(state.skipped));
    stamp(layer, "barrier", OUTLINES.block, blocked);
    if (isRefused && attacker) connect(layer, "ray", [attacker, square]);
    stamp(layer, "edge", OUTLINES.crown, state.edges);
    stamp(layer, "queen", OUTLINES.crown, path);
    stamp(layer, "given", OUTLINES.crown, placed);
    if (isRefused) stamp(layer, "cross", OUTLINES.cross, [square]);
    stamp(layer, "focus", OUTLINES.frame, kind === "barred" ? [square] : focus);

    aside.replaceChildren();
    if (kind === "solution" && weight !== 1) {
      for (const image of imagesOf(path, hasPasses ? state.edges : path, symmetry === "full" ? 8 : 2)) {
        const picture = draw(aside, "svg", { class: "image", viewBox: `0 0 ${n * 10} ${n * 10}` });
        stamp(chessboard(picture, n, n), "queen", OUTLINES.crown, image);
      }
    }

    /** @type {Record<string, string>} */
    const messages = {
      start: "The search tries each row from left to right.",
      place: `Place a queen on ${square}.`,
      conflict: `${square} is attacked by the queen on ${attacker}.`,
      blocked: attacker ? `${square} is ruled out by the queen given on ${attacker}.` : `${square} is blocked.`,
      skip: `Skip ${square}: its solutions are images of those that the search finds elsewhere.`,
      pass: `Pass ${state.passes}: search with the edge queens on ${[...new Set(focus.map(String))].join(" and ")}. Each solution counts ${weight} times.`,
      barred: `${square} is attacked by the queen that this pass puts on ${attacker}.`,
      undo: `Take back the queen on ${square}.`,
      solution: weight === 1 ? `Solution ${state.solutions}.` : `A solution. It stands for these ${weight}, by symmetry.`,
    };
    const counters = { Solutions: state.solutions, Nodes: state.nodes, Conflicts: state.failures };
    const summary = (state.found < state.solutions ? `${state.found} found stand for ${amount(state.solutions, "solution")}. ` : "")
      + `It took ${amount(state.nodes, "node")} and ${amount(state.failures, "conflict")}, `
      + `where brute force tries ${amount(permutations, "permutation")}.`;
    const symmetric = { Found: state.found, ...counters, Skipped: state.skips };
    return { kind, message: messages[kind], counters: hasSkips ? symmetric : counters, summary };
  }
  return { length: steps.length, solutions, legend, rules, show, beats: (at) => (["solution", "pass"].includes(states[at].step[0]) ? 4 : 1) };
}
