import { OUTLINES, amount, amounts, axes, chessboard, connect, draw, squaresOf, stamp } from "./drawing.js";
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

/** @type {Record<string, [style: string, outline: string]>} The mark of each step that refuses a square. */
const REFUSALS = {
  conflict: ["cross", OUTLINES.cross],
  blocked: ["ban", OUTLINES.ban],
  barred: ["bar", OUTLINES.bar],
};

/**
 * The search for queens, over the squares that they attack.
 * @param {Element} board
 * @param {{n: number, placed: Square[], blocked: Square[], nodes: number, symmetry: string, steps: Step[]}} recording
 * @param {{images: HTMLElement}} parts
 * @returns {Scene}
 */
export function queensScene(board, { n, placed, blocked, nodes, symmetry, steps }, { images }) {
  axes(board, n, n);
  const layer = chessboard(board, n, n);
  const squares = squaresOf(n, n);
  const { states, solutions } = replay(steps, nodes);
  const barriers = new Set(blocked.map(String));
  const end = states[steps.length];
  const hasImages = end.found < end.solutions;
  images.hidden = !hasImages;
  const permutations = Array.from({ length: n }, (_, at) => BigInt(at + 1)).reduce((a, b) => a * b, 1n);
  const rules = ["A node is a board on which no two queens attack each other, the empty one included.",
    "A conflict is a square that was tried, and that a queen above it attacks."];
  /** @type {Scene["legend"]} */
  const legend = [["attacked", OUTLINES.square, "attacked"], [...REFUSALS.conflict, "conflict"]];
  if (placed.length) legend.push(["given", OUTLINES.crown, "given queen"], ["given-attack", OUTLINES.square, "attacked by a given queen"]);
  if (blocked.length) legend.push(["barrier", OUTLINES.block, "takes no queen"]);
  if (end.blocked) {
    legend.push([...REFUSALS.blocked, "blocked"]);
    rules.push("Another square is blocked if it takes no queen, or a given queen attacks it.");
  }
  if (end.passes) {
    legend.push(["edge", OUTLINES.crown, "edge queen"], ["edge-attack", OUTLINES.square, "attacked by an edge queen"]);
    legend.push([...REFUSALS.barred, "barred"]);
    rules.push("A pass fixes the queens of the four edges, and stands for their rotations and reflections too.",
      "A square is barred if nothing but an edge queen rules it out.");
  }
  if (end.skips) legend.push(["skipped", OUTLINES.hatch, "skipped by symmetry"]);
  rules.push("Brute force tries every permutation of the columns.");

  /** @type {Scene["show"]} */
  function show(position) {
    const state = states[position];
    const [kind, focus, weight] = state.step;
    const [square] = focus;
    const path = unchain(state.path);
    const refusal = REFUSALS[kind];
    const attacker = focus[1] ?? [...path, ...placed].find((queen) => refusal && attacks(queen, square));

    layer.replaceChildren();
    // A square has one shade, which is that of the step that would refuse it.
    let open = kind === "solution" ? [] : squares;
    for (const [style, queens] of Object.entries({ attacked: path, "given-attack": placed, "edge-attack": state.edges })) {
      /** @type {(at: Square) => boolean} */
      const isAttacked = (at) => queens.some((queen) => attacks(queen, at));
      stamp(layer, style, OUTLINES.square, open.filter(isAttacked));
      open = open.filter((at) => !isAttacked(at) && !barriers.has(String(at)));
    }
    stamp(layer, "skipped", OUTLINES.hatch, unchain(state.skipped));
    stamp(layer, "barrier", OUTLINES.block, blocked);
    if (refusal && attacker) connect(layer, "ray", [attacker, square]);
    stamp(layer, "edge", OUTLINES.crown, state.edges);
    stamp(layer, "queen", OUTLINES.crown, path);
    stamp(layer, "given", OUTLINES.crown, placed);
    if (refusal) stamp(layer, ...refusal, [square]);
    stamp(layer, "focus", OUTLINES.frame, kind === "barred" ? [square] : focus);

    images.replaceChildren();
    if (kind === "solution" && weight !== 1) {
      for (const image of imagesOf(path, end.passes ? state.edges : path, symmetry === "full" ? 8 : 2)) {
        const picture = draw(images, "svg", { class: "image", viewBox: `0 0 ${n * 10} ${n * 10}` });
        stamp(chessboard(picture, n, n), "queen", OUTLINES.square, image);
      }
    }

    /** @type {Record<string, string>} */
    const messages = {
      start: "The search tries each row from left to right.",
      place: `Place a queen on ${square}.`,
      conflict: `${square} is attacked by the queen on ${attacker}.`,
      blocked: attacker ? `${square} is blocked by the queen given on ${attacker}.` : `${square} is blocked.`,
      skip: `Skip ${square}: its solutions are images of those that the search finds elsewhere.`,
      pass: `Pass ${state.passes}: search with the edge queens on ${[...new Set(focus.map(String))].join(" and ")}. Each solution counts ${weight} times.`,
      barred: `${square} is barred by the edge queen that this pass puts on ${attacker}.`,
      undo: `Take back the queen on ${square}.`,
      solution: weight === 1 ? `Solution ${state.solutions.toLocaleString("en")}.` : `A solution. By symmetry it stands for the ${weight} under the board.`,
    };
    const counters = {
      Solutions: state.solutions,
      ...(hasImages && { Found: state.found }),
      Nodes: state.nodes,
      Conflicts: state.failures,
      ...(end.blocked && { Blocked: state.blocked }),
      ...(end.barred && { Barred: state.barred }),
      ...(end.skips && { Skipped: state.skips }),
    };
    return { kind, message: messages[kind], counters };
  }

  const work = amounts({ node: end.nodes, conflict: end.failures, "blocked square": end.blocked, "barred square": end.barred });
  return {
    length: steps.length,
    solutions,
    wordiest: ["pass", "skip", "barred"].map((kind) => states.findLastIndex(({ step }) => step[0] === kind)),
    outcome: {
      total: amount(end.solutions, "solution") + (hasImages ? ` (${end.found.toLocaleString("en")} found, the rest by symmetry)` : ""),
      work: `It took ${work}, where brute force tries ${amount(permutations, "permutation")}.`,
    },
    legend,
    rules: rules.join(" "),
    show,
    beats: (at) => (["solution", "pass"].includes(states[at].step[0]) ? 4 : 1),
  };
}
