// The state of a depth-first search at each of its steps, worked out once.

/** @import { Square } from "./drawing.js" */
/**
 * One step. A solution has the number of solutions that it stands for, a dead end its reason.
 * @typedef {[kind: string, squares: Square[], detail?: string | number]} Step
 */
/**
 * A list that shares its tail with earlier states, so that a state costs constant memory.
 * @typedef {{square: Square, before: Chain} | null} Chain
 */
/**
 * @typedef {object} State
 * @property {Step} step The step that led here.
 * @property {Chain} path
 * @property {Chain} skipped What symmetry has left out, along this path.
 * @property {Chain} abandoned The squares from which the search has come back to the path's end.
 * @property {State | null} parent The state before the path's last square was placed.
 * @property {number} nodes
 * @property {number} failures Conflicts or dead ends.
 * @property {number} skips
 * @property {number} solutions
 */

/**
 * The squares of a chain, oldest first.
 * @param {Chain} chain
 * @returns {Square[]}
 */
export function unchain(chain) {
  const squares = [];
  for (let link = chain; link; link = link.before) squares.push(link.square);
  return squares.toReversed();
}

/**
 * The state at each position, and the positions of the solutions.
 * @param {Step[]} steps
 * @param {number} nodes The nodes that are counted before the first step.
 * @returns {{states: State[], solutions: number[]}}
 */
export function replay(steps, nodes) {
  /** @type {State} */
  let last = {
    step: ["start", []], path: null, skipped: null, abandoned: null, parent: null,
    nodes, failures: 0, skips: 0, solutions: 0,
  };
  const states = [last];
  const solutions = [];
  for (const step of steps) {
    const [kind, [square], detail] = step;
    const state = { ...last, step };
    if (kind === "place") {
      state.path = { square, before: last.path };
      state.parent = last;
      state.abandoned = null;
      state.nodes++;
    } else if (kind === "undo" && last.parent) {
      state.path = last.parent.path;
      state.skipped = last.parent.skipped;
      state.abandoned = { square, before: last.parent.abandoned };
      state.parent = last.parent.parent;
    } else if (kind === "skip") {
      state.skipped = { square, before: last.skipped };
      state.skips++;
    } else if (kind === "solution") {
      state.solutions += Number(detail);
      solutions.push(states.length);
    } else if (kind === "conflict" || kind === "dead") {
      state.failures++;
    }
    states.push(state);
    last = state;
  }
  return { states, solutions };
}
