// What the scenes share. A square is 10 units wide.

/** @typedef {[row: number, column: number]} Square */
/** @typedef {{kind: string, message: string, counters: Record<string, number>}} Caption */
/**
 * @typedef {object} Scene
 * @property {number} length The number of steps. Position 0 is before the first.
 * @property {number[]} solutions The positions that show a solution, ascending.
 * @property {[style: string, outline: string, meaning: string][]} legend
 * @property {string} rules What the page's terms mean.
 * @property {number[]} wordiest The positions, besides the first and the last, whose captions may be the longest.
 * @property {{total: string, work: string}} [outcome] What a search has found by its last step, and what that took.
 * @property {(position: number) => number} beats How long a position is held, against other steps.
 * @property {(position: number, from: number, milliseconds: number) => Caption} show
 *   Draws a position, at a cost that depends on the board alone. Motion may take `milliseconds`.
 */

/**
 * Appends an SVG element.
 * @param {Element} parent
 * @param {string} name
 * @param {Record<string, string | number>} [attributes]
 * @param {string} [text]
 * @returns {SVGElement}
 */
export function draw(parent, name, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** Paths that start at a square's top left corner, and are relative from there. */
export const OUTLINES = {
  square: "h10v10h-10z",
  frame: "m.4 .4h9.2v9.2h-9.2z",
  block: "m2 2h6v6h-6z",
  hatch: "m0 5l5-5m-5 10l10-10m-5 10l5-5",
  tick: "m2.8 5.2l1.6 1.7l2.9-3.8",
  ring: "m3.6 5a1.4 1.4 0 1 0 2.8 0a1.4 1.4 0 1 0-2.8 0",
  flag: "m7.2 4v-3l2.2 .9l-2.2 .9",
  cross: "m3 3l4 4m0-4l-4 4",
  bar: "m2.5 4.3h5v1.4h-5z",
  ban: "m2.4 5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0m.8 1.8l3.6-3.6",
  disc: "m2.4 5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0",
  crown: "m2.6 6.9l-1-4 2.1 1.9 1.3-3 1.3 3 2.1-1.9-1 4zm0 .5h4.8v.9h-4.8z",
};

/**
 * Draws an outline on each of the squares, as one path.
 * @param {Element} parent
 * @param {string} style
 * @param {string} outline
 * @param {Square[]} squares
 * @returns {void}
 */
export function stamp(parent, style, outline, squares) {
  const d = squares.map(([row, column]) => `M${column * 10} ${row * 10}${outline}`).join("");
  if (d) draw(parent, "path", { class: style, d });
}

/**
 * Draws a line through the centres of the squares.
 * @param {Element} parent
 * @param {string} style
 * @param {Square[]} squares
 * @returns {void}
 */
export function connect(parent, style, squares) {
  const points = squares.map(([row, column]) => `${column * 10 + 5},${row * 10 + 5}`).join(" ");
  draw(parent, "polyline", { class: style, points });
}

/**
 * Every square of a board, row by row.
 * @param {number} rows
 * @param {number} columns
 * @returns {Square[]}
 */
export function squaresOf(rows, columns) {
  return Array.from({ length: rows * columns }, (_, at) => [Math.floor(at / columns), at % columns]);
}

/**
 * A number and its noun.
 * @param {number | bigint} number
 * @param {string} noun
 * @returns {string}
 */
export function amount(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${Number(number) === 1 ? "" : "s"}`;
}

/**
 * Those of the numbers that are not 0, each with its noun, as a list in a sentence.
 * @param {Record<string, number>} numbers By their nouns.
 * @returns {string}
 */
export function amounts(numbers) {
  const parts = Object.entries(numbers).flatMap(([noun, number]) => (number ? [amount(number, noun)] : []));
  return new Intl.ListFormat("en-GB").format(parts);
}

/**
 * Numbers the rows and columns, and makes room for that.
 * @param {Element} board
 * @param {number} rows
 * @param {number} columns
 * @returns {void}
 */
export function axes(board, rows, columns) {
  const size = Math.min(5, Math.max(rows, columns) * 0.32);
  const margin = size * 2;
  board.setAttribute("viewBox", `${-margin} ${-margin} ${columns * 10 + margin + 1} ${rows * 10 + margin + 1}`);
  const labels = draw(board, "g", { "font-size": size });
  for (let row = 0; row < rows; row++) {
    draw(labels, "text", { class: "axis", x: -size, y: row * 10 + 5 }, String(row));
  }
  for (let column = 0; column < columns; column++) {
    draw(labels, "text", { class: "axis", x: column * 10 + 5, y: -size }, String(column));
  }
}

/**
 * Draws a chessboard, and returns an empty layer above it.
 * @param {Element} board
 * @param {number} rows
 * @param {number} columns
 * @returns {SVGElement}
 */
export function chessboard(board, rows, columns) {
  const squares = squaresOf(rows, columns);
  stamp(board, "light", OUTLINES.square, squares);
  stamp(board, "dark", OUTLINES.square, squares.filter(([row, column]) => (row + column) % 2));
  return draw(board, "g");
}
