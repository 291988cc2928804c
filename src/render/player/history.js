// The state of a depth-first search at each of its steps, worked out once.

/** @import { Square } from "./drawing.js" */
/**
 * One step. A solution or a pass has the number that it stands for. A step that rules moves out has
 * its reason, those moves, and the square on which the tour must end.
 * @typedef {[kind: string, squares: Square[], detail?: string | number, ruledOut?: Square[], last?: Square | null]} Step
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
 * @property {Chain} abandoned The squares from which the search has come back to the path's end, with no solution.
 * @property {Chain} fruitful The same, with a solution.
 * @property {Square[]} ruledOut The legal moves from the path's end that are not tried.
 * @property {Square[]} edges The edge queens of the pass, while it lasts.
 * @property {number} passes
 * @property {State | null} parent The state before the path's last square was placed.
 * @property {number} nodes
 * @property {number} failures Conflicts or dead ends.
 * @property {number} blocked
 * @property {number} barred
 * @property {number} skips
 * @property {number} pruned Moves that were ruled out.
 * @property {number} found Solutions that the search met.
 * @property {number} solutions Those with their images.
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
    step: ["start", []], path: null, skipped: null, abandoned: null, fruitful: null, ruledOut: [], edges: [],
    parent: null, nodes, passes: 0, failures: 0, blocked: 0, barred: 0, skips: 0, pruned: 0, found: 0, solutions: 0,
  };
  const states = [last];
  const solutions = [];
  for (const step of steps) {
    const [kind, [square], detail, ruledOut] = step;
    const state = { ...last, step };
    if (kind === "place") {
      state.path = { square, before: last.path };
      state.parent = last;
      state.abandoned = state.fruitful = null;
      state.ruledOut = states[0].ruledOut;
      state.nodes++;
    } else if (kind === "undo" && last.parent) {
      state.path = last.parent.path;
      state.skipped = last.parent.skipped;
      const { abandoned, fruitful, found } = last.parent;
      state.abandoned = found === last.found ? { square, before: abandoned } : abandoned;
      state.fruitful = found === last.found ? fruitful : { square, before: fruitful };
      state.ruledOut = last.parent.ruledOut;
      state.parent = last.parent.parent;
    } else if (kind === "skip") {
      state.skipped = { square, before: last.skipped };
      state.skips++;
    } else if (kind === "pass") {
      state.edges = step[1];
      state.passes++;
    } else if (kind === "solution") {
      state.found++;
      state.solutions += Number(detail);
      solutions.push(states.length);
    } else if (kind === "conflict" || kind === "dead") {
      state.failures++;
    } else if (kind === "blocked" || kind === "barred") {
      state[kind]++;
    }
    if (kind !== "pass" && !state.path) state.edges = states[0].edges;
    if (ruledOut) {
      state.ruledOut = ruledOut;
      state.pruned += ruledOut.length;
    }
    states.push(state);
    last = state;
  }
  return { states, solutions };
}
