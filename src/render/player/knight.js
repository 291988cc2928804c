import { OUTLINES, chessboard, connect, draw, stamp } from "./drawing.js";
import { replay, unchain } from "./history.js";

/** @import { Scene } from "./drawing.js" */
/** @import { Step } from "./history.js" */

/**
 * The search for knight's tours: the path, its dead ends, and the moves already tried.
 * @param {Element} board
 * @param {{rows: number, columns: number, closed: boolean, nodes: number, steps: Step[]}} recording
 * @returns {Scene}
 */
export function knightScene(board, { rows, columns, closed, nodes, steps }) {
  const layer = chessboard(board, rows, columns);
  const { states, solutions } = replay(steps, nodes);

  /** @type {Scene["show"]} */
  function show(position) {
    const state = states[position];
    const [kind, squares, detail] = state.step;
    const path = unchain(state.path);
    const head = path.slice(-1);
    const abandoned = unchain(state.abandoned);

    layer.replaceChildren();
    if (kind === "dead") stamp(layer, "attacked", OUTLINES.square, squares);
    for (const square of abandoned) connect(layer, "ray", [...head, square]);
    stamp(layer, "cross", OUTLINES.cross, abandoned);
    connect(layer, "path", closed && kind === "solution" ? [...path, path[0]] : path);
    stamp(layer, "stop", OUTLINES.disc, path);
    path.forEach(([row, column], index) => {
      draw(layer, "text", { class: "number", x: column * 10 + 5, y: row * 10 + 5 }, String(index + 1));
    });
    stamp(layer, "focus", OUTLINES.frame, head);

    /** @type {Record<string, string>} */
    const messages = {
      start: "The knight must visit every square once.",
      place: `${path.length === 1 ? "Start on" : "Move to"} ${head}.`,
      dead: `Dead end: ${detail}.`,
      undo: `Back from ${squares}.`,
      solution: `Tour ${state.solutions}.`,
    };
    const counters = { Solutions: state.solutions, Nodes: state.nodes, "Dead ends": state.failures, Length: path.length };
    return { kind, message: messages[kind], counters };
  }
  return {
    length: steps.length,
    solutions,
    legend: [["attacked", OUTLINES.square, "cause of a dead end"], ["cross", OUTLINES.cross, "already tried from here"]],
    show,
    beats: (at) => (["solution", "dead"].includes(states[at].step[0]) ? 4 : 1),
  };
}
