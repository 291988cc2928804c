import { draw, stamp } from "./drawing.js";
import { knightScene } from "./knight.js";
import { queensScene } from "./queens.js";
import { rotatingScene } from "./rotating.js";

/** @import { Scene } from "./drawing.js" */

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

const recording = JSON.parse(part("recording").textContent ?? "");
const scenes = { queens: queensScene, knight: knightScene, rotating: rotatingScene };
const parts = { aside: part("aside"), images: part("images") };
/** @type {Scene} */
const scene = scenes[/** @type {keyof scenes} */ (recording.puzzle)](part("board"), recording, parts);
const scrubber = /** @type {HTMLInputElement} */ (part("scrubber"));
const speed = /** @type {HTMLSelectElement} */ (part("speed"));
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const numerals = new Intl.NumberFormat("en");

let position = 0;
/** The animation frame that is awaited while playing, or 0. */
let frame = 0;

/** Browsers allow only about ten changes of the address a second. */
const MOST_CHANGES = 8;
let changes = 0;

/**
 * Keeps the step in the address.
 * @returns {void}
 */
function remember() {
  if (changes === 0) {
    setTimeout(() => {
      const isBehind = changes > MOST_CHANGES;
      changes = 0;
      if (isBehind) remember();
    }, 1000);
  }
  if (++changes <= MOST_CHANGES) history.replaceState(null, "", `#step=${position}`);
}

/** @returns {number} */
function addressedStep() {
  return Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 0);
}

/**
 * The words for a position, whose step says `message`. Those for the end of a search give its total.
 * @param {number} at
 * @param {string} message
 * @returns {string}
 */
function captionOf(at, message) {
  if (at < scene.length || !scene.outcome) return message;
  const { total, work } = scene.outcome;
  return recording.notice ? `${message} The recording stops here, with ${total} so far.` : `The search is over, with a total of ${total}. ${work}`;
}

/**
 * Puts unseen copies of the longest captions behind the real one, so that nothing moves from step to step.
 * @returns {void}
 */
function makeRoomForCaptions() {
  for (const at of [0, ...scene.wordiest.filter((found) => found > 0), scene.length]) {
    part("caption").appendChild(document.createElement("p")).textContent = captionOf(at, scene.show(at, at, 0).message);
  }
}

/**
 * @param {number} target
 * @returns {void}
 */
function go(target) {
  const from = position;
  position = Math.max(0, Math.min(scene.length, target));
  const milliseconds = reducedMotion.matches ? 0 : 1000 / Number(speed.value);
  const { kind, message, counters } = scene.show(position, from, milliseconds);
  document.body.className = kind;
  part("message").textContent = captionOf(position, message);
  part("position").textContent = `Step ${numerals.format(position)} of ${numerals.format(scene.length)}`;
  scrubber.value = String(position);
  remember();
  part("counters").replaceChildren(...Object.entries(counters).map(([name, value]) => {
    const counter = document.createElement("div");
    counter.appendChild(document.createElement("dt")).textContent = name;
    counter.appendChild(document.createElement("dd")).textContent = numerals.format(value);
    return counter;
  }));
  // Unlike `disabled`, this leaves the keyboard's focus where it is.
  for (const [id, destination] of Object.entries(destinations)) {
    part(id).setAttribute("aria-disabled", String(destination() === position));
  }
}

/**
 * The number of solutions before a position, by bisection.
 * @param {number} limit
 * @returns {number}
 */
function solutionsBefore(limit) {
  let [low, high] = [0, scene.solutions.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (scene.solutions[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @type {Record<string, () => number>} Where each button leads. */
const destinations = {
  start: () => 0,
  back: () => Math.max(0, position - 1),
  forward: () => Math.min(scene.length, position + 1),
  end: () => scene.length,
  previous: () => scene.solutions[solutionsBefore(position) - 1] ?? position,
  next: () => scene.solutions[solutionsBefore(position + 1)] ?? position,
};

/** @returns {void} */
function pause() {
  cancelAnimationFrame(frame);
  frame = 0;
  part("play").textContent = "Play";
  part("message").setAttribute("aria-live", "polite");
}

/** @returns {void} */
function play() {
  if (position === scene.length) go(0);
  part("play").textContent = "Pause";
  part("message").setAttribute("aria-live", "off");
  let [before, credit] = [performance.now(), scene.beats(position)];
  /** @type {FrameRequestCallback} */
  const tick = (now) => {
    // A hidden tab gets no frames, and must not make up for them.
    credit += (Math.max(0, Math.min(now - before, 100)) * Number(speed.value)) / 1000;
    before = now;
    let target = position;
    while (target < scene.length && credit >= scene.beats(target)) credit -= scene.beats(target++);
    if (target !== position) go(target);
    if (position === scene.length) pause();
    else frame = requestAnimationFrame(tick);
  };
  frame = requestAnimationFrame(tick);
}

/**
 * @param {number} target
 * @returns {void}
 */
function jump(target) {
  pause();
  go(target);
}

/** @type {Record<string, string>} */
const BUTTON_OF_KEY = {
  arrowleft: "back", arrowright: "forward", home: "start", end: "end", n: "next", p: "previous",
};
/** @type {Record<string, number>} */
const SPEED_CHANGE_OF_KEY = { "+": 1, "=": 1, "-": -1 };

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const pressesControl = key === " " && event.target instanceof Element && event.target.matches("button");
  if (event.ctrlKey || event.metaKey || event.altKey || pressesControl) return;
  if (key === " ") {
    // Firefox opens a menu that has the focus, whatever the handler does.
    speed.blur();
    if (!event.repeat) part("play").click();
  } else if (key in BUTTON_OF_KEY) {
    part(BUTTON_OF_KEY[key]).click();
  } else if (key in SPEED_CHANGE_OF_KEY) {
    speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + SPEED_CHANGE_OF_KEY[key]));
  } else {
    return;
  }
  event.preventDefault();
});
for (const [id, destination] of Object.entries(destinations)) {
  part(id).addEventListener("click", (event) => {
    jump(destination());
    // After a click of the mouse, Space still plays rather than pressing this button again.
    if (event.detail > 0) part(id).blur();
  });
}
part("play").addEventListener("click", () => (frame ? pause() : play()));
scrubber.addEventListener("input", () => jump(scrubber.valueAsNumber));
addEventListener("hashchange", () => jump(addressedStep()));

document.title = `${recording.title} · everyway`;
part("title").textContent = recording.title;
part("subtitle").textContent = recording.subtitle;
part("rules").textContent = scene.rules;
part("notice").textContent = recording.notice ?? "";
part("notice").hidden = !recording.notice;
for (const [style, outline, meaning] of scene.legend) {
  const item = part("legend").appendChild(document.createElement("li"));
  stamp(draw(item, "svg", { viewBox: "0 0 10 10" }), style, outline, [[0, 0]]);
  item.append(meaning);
}
makeRoomForCaptions();
scrubber.max = String(scene.length);
position = Math.min(addressedStep(), scene.length);
go(position);
