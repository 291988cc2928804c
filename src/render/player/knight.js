import { OUTLINES, amount, amounts, axes, chessboard, connect, draw, squaresOf, stamp } from "./drawing.js";
import { replay, unchain } from "./history.js";

/** @import { Scene } from "./drawing.js" */
/** @import { Step } from "./history.js" */

/**
 * The search for knight's tours: the path, and the moves from its end that are tried or ruled out.
 * @param {Element} board
 * @param {{rows: number, columns: number, closed: boolean, nodes: number, steps: Step[]}} recording
 * @returns {Scene}
 */
export function knightScene(board, { rows, columns, closed, nodes, steps }) {
  axes(board, rows, columns);
  const layer = chessboard(board, rows, columns);
  const { states, solutions } = replay(steps, nodes);
  const end = states[steps.length];
  /** @type {(at: number) => number} Roughly the letters of a caption. */
  const letters = (at) => String(states[at].step[2] ?? "").length + 8 * (states[at].step[3]?.length ?? 0);
  const longestReason = states.reduce((best, _, at) => (letters(at) > letters(best) ? at : best), 0);

  /** @type {Scene["show"]} */
  function show(position) {
    const state = states[position];
    const [kind, squares, detail, , last] = state.step;
    const path = unchain(state.path);
    const head = path.slice(-1);
    const [abandoned, fruitful] = [unchain(state.abandoned), unchain(state.fruitful)];
    const causes = kind === "dead" || kind === "prune" ? squares : [];
    const visited = new Set(path.map(String));
    const free = squaresOf(rows, columns).filter((square) => !visited.has(String(square)));

    layer.replaceChildren();
    stamp(layer, "attacked", OUTLINES.square, causes);
    stamp(layer, "skipped", OUTLINES.hatch, state.ruledOut);
    for (const [row, column] of causes) {
      const exits = free.filter((to) => Math.abs((to[0] - row) * (to[1] - column)) === 2);
      for (const exit of exits) connect(layer, "ray", [[row, column], exit]);
      stamp(layer, "exit", OUTLINES.ring, exits);
    }
    stamp(layer, "last", OUTLINES.flag, last ? [last] : []);
    stamp(layer, "cross", OUTLINES.cross, abandoned);
    stamp(layer, "tick", OUTLINES.tick, fruitful);
    connect(layer, "path", closed && kind === "solution" ? [...path, path[0]] : path);
    stamp(layer, "stop", OUTLINES.disc, path);
    path.forEach(([row, column], index) => {
      draw(layer, "text", { class: "number", x: column * 10 + 5, y: row * 10 + 5 }, String(index + 1));
    });
    stamp(layer, "focus", OUTLINES.frame, head);

    const tours = state.found - (states[position - 1]?.parent?.found ?? 0);
    /** @type {Record<string, string>} */
    const messages = {
      start: "The knight must visit every square once.",
      place: `${path.length === 1 ? "Start on" : "Move to"} ${head}.`,
      dead: `Dead end: ${detail}.`,
      prune: `Rule out ${state.ruledOut.join(" and ")}: ${detail}.`,
      undo: `Back from ${squares}, which led to ${tours ? amount(tours, "tour") : "no tour"}. No move from it is left to try.`,
      solution: `Tour ${state.solutions.toLocaleString("en")}.`,
    };
    const counters = { Solutions: state.solutions, Nodes: state.nodes, "Dead ends": state.failures, "Ruled out": state.pruned, Length: path.length };
    return { kind, message: messages[kind], counters };
  }
  return {
    length: steps.length,
    solutions,
    wordiest: [longestReason, states.findIndex(({ step }) => step[0] === "undo")],
    outcome: {
      total: amount(end.solutions, closed ? "closed tour" : "tour"),
      work: `It took ${amounts({ node: end.nodes, "dead end": end.failures })}.`,
    },
    legend: [
      ["tick", OUTLINES.tick, "led to a tour"],
      ["cross", OUTLINES.cross, "led to none"],
      ["skipped", OUTLINES.hatch, "ruled out"],
      ["attacked", OUTLINES.square, "the cause"],
      ["exit", OUTLINES.ring, "its exit"],
      ["last", OUTLINES.flag, "must be last"],
    ],
    rules: "A node is a path. An exit of a square is a free square a move from it. A neighbour of the knight with one exit "
      + "must come next or be last, since later it could be entered but not left. Every move changes colour, "
      + "so the colour of the last square is known. 0,0 is light.",
    show,
    beats: (at) => (["solution", "dead", "prune"].includes(states[at].step[0]) ? 4 : 1),
  };
}
