// Clicks through the pages that the command writes, in a headless browser: BROWSER is chromium or firefox.
// EVERYWAY names the command, and CHROMIUM or FIREFOX that browser. SCREENSHOTS names a directory for pictures.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const command = process.env.EVERYWAY ?? inRepository("target/debug/everyway");
const directory = mkdtempSync(join(tmpdir(), "everyway-player-"));
const isFirefox = process.env.BROWSER === "firefox";
const PHONE = { viewport: { width: 375, height: 553 }, ...(!isFirefox && { hasTouch: true, isMobile: true }) };
// Firefox cannot be told to emulate these.
const NO_MEDIA = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null };
let browser, page;
const faults = [];

before(async () => {
  const names = isFirefox ? ["firefox", "firefox-esr"] : ["chromium"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env[names[0].toUpperCase()] ?? onPath.find(existsSync);
  assert.ok(executablePath, `install ${names[0]}, or name it in ${names[0].toUpperCase()}`);
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  browser = await (isFirefox ? firefox.launch({ executablePath, channel: "moz-firefox" }) : chromium.launch({ executablePath, args }));
});
afterEach(async () => {
  await page?.close();
  assert.deepEqual(faults.splice(0), []);
});
after(async () => {
  await browser?.close();
  rmSync(directory, { recursive: true });
});

const run = (words, input) => execFileSync(command, words.split(" "), { input, encoding: "utf8" });
const text = (selector) => page.textContent(selector);
const count = (selector) => page.locator(selector).count();
const counter = async (name) => Number((await text(`dt:text-is("${name}") + dd`)).replaceAll(",", ""));
const position = async () => Number(await page.inputValue("#scrubber"));
const goTo = (index) => page.locator("#scrubber").fill(String(index + 1));
const drawing = () => page.innerHTML("#board");
const stamps = async (style) => ((await count(`#board .${style}`)) ? (await page.getAttribute(`#board .${style}`, "d")).split("M").length - 1 : 0);
const shoot = (name) => process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
const digits = () => page.$$eval("[data-cell]", (cells) => {
  const grid = Array(81).fill(".");
  for (const cell of cells) grid[cell.dataset.cell] = cell.textContent;
  return grid.join("");
});

const counters = () => page.$$eval("#counters div", (all) => Object.fromEntries(all.map((one) => [
  one.firstChild.textContent.toLowerCase(), Number(one.lastChild.textContent.replaceAll(",", "")),
])));
/** The numbers of a trace's last line, by their names. */
const totalsOf = (printed) => Object.fromEntries(Array.from(printed.matchAll(/([a-z][a-z ]*) (\d+)[,;\n]/g), ([, name, number]) => [name, Number(number)]));
const statsOf = (words) => JSON.parse(execFileSync(command, `${words} --stats --format json`.split(" "), { stdio: "pipe" }));

/** Steps through the whole page. Returns for each step its kind, and the squares of each style that is drawn. */
const pictures = () => page.evaluate(() => Array.from({ length: Number(document.getElementById("scrubber").max) }, () => {
  document.getElementById("forward").click();
  const paths = Array.from(document.querySelectorAll("#board g path"), (path) => [
    path.getAttribute("class"), Array.from(path.getAttribute("d").matchAll(/M(\d+) (\d+)/g), ([, x, y]) => `${y / 10},${x / 10}`),
  ]);
  return { kind: document.body.className, ...Object.fromEntries(paths) };
}));

async function visit(file, options) {
  await page?.close();
  page = await browser.newPage({ viewport: { width: 960, height: 620 }, ...options, ...(isFirefox && NO_MEDIA) });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  await page.goto(pathToFileURL(file).href);
}

/** Writes a player and opens it. Returns what the command printed. */
async function open(words, { input, status = 0, ...options } = {}) {
  const file = join(directory, "player.html");
  const result = spawnSync(command, [...words.split(" "), "--html", file], { input, encoding: "utf8", cwd: directory });
  assert.equal(result.status, status, result.stderr);
  await visit(file, options);
  return result.stdout;
}

test("the queens' page counts what trace and count do, and ends with the total", async () => {
  const boards = [["0", "none"], ["1", "none"], ["3", "full"], ["7", "mirror"], ["8", "full"], ["8 --place 4,2 --block 0,0", "none"], ["7 --place 3,3", "full"]];
  for (const [board, symmetry] of boards) {
    const printed = await open(`queens trace ${board} --symmetry ${symmetry}`);
    await page.click("#end");
    const shown = await counters();
    assert.deepEqual({ ...shown, steps: await position() }, totalsOf(printed));
    const stats = statsOf(`queens count ${board} --symmetry ${symmetry} --method bitboard`);
    assert.deepEqual([shown.solutions, shown.nodes, shown.conflicts], [stats.count, stats.nodes, stats.pruned].map(Number), board);
    assert.match(await text("#message"), new RegExp(`^The search is over, with a total of ${stats.count} solution`));
  }
});

test("each refused square has the mark and the shade of the counter that counts it", async () => {
  await open("queens trace 7 --place 3,3 --block 1,1 --block 1,5 --block 5,1 --block 5,5 --symmetry full");
  const [steps, shown] = [await pictures(), await counters()];
  for (const [name, mark, shades] of [["conflicts", "cross", ["attacked"]], ["blocked", "ban", ["given-attack", "barrier"]], ["barred", "bar", ["edge-attack"]]]) {
    const marked = steps.filter((step) => step[mark]);
    assert.ok(shown[name] > 0, name);
    assert.equal(marked.length, shown[name], name);
    assert.ok(marked.every((step) => shades.some((shade) => step[shade]?.includes(step[mark][0]))), name);
    assert.equal(await count(`#legend .${mark}`), 1);
  }
  for (const step of steps.filter(({ kind }) => kind === "place")) {
    assert.ok(["attacked", "given-attack", "edge-attack"].every((shade) => !step[shade]?.includes(step.focus[0])));
  }
  assert.equal(steps.at(-1).edge, undefined);
});

test("attacked squares are shaded, and unshaded on undo", async () => {
  await open("queens trace 4");
  await page.click("#forward");
  assert.equal(await stamps("attacked"), 9);
  await page.click("#forward");
  assert.equal(await text("#message"), "1,0 is attacked by the queen on 0,0.");
  const undo = run("queens trace 4").split("\n").findIndex((line) => line.endsWith("undo 1,2"));
  await page.locator("#scrubber").fill(String(undo));
  assert.deepEqual([await stamps("queen"), await stamps("attacked")], [2, 13]);
  await page.click("#forward");
  assert.deepEqual([await stamps("queen"), await stamps("attacked")], [1, 9]);
});

test("skipped and blocked squares and given queens are drawn", async () => {
  await open("queens trace 8 --symmetry mirror");
  await page.click("#end");
  assert.equal(await stamps("skipped"), 4);
  await open("queens trace 8 --symmetry full");
  await page.click("#next");
  await page.locator("#scrubber").fill("3001");
  await shoot("queens-symmetry");
  await open("queens trace 8 --place 4,2 --block 0,0 --block 7,7", { ...PHONE, colorScheme: "dark" });
  await page.locator("#scrubber").fill("7");
  assert.deepEqual([await stamps("given"), await stamps("barrier")], [1, 2]);
  await shoot("queens-phone-dark");
});

test("the knight's page counts what trace and count do, and ends with the total", async () => {
  for (const board of ["5 4", "3 4 --start 0,0 --no-prune", "3 10 --closed", "1 1", "1 1 --closed"]) {
    const printed = await open(`knight trace ${board} --max-steps 100000`);
    await page.keyboard.press("End");
    const { solutions, nodes, "ruled out": pruned, "dead ends": deadEnds } = await counters();
    assert.deepEqual({ solutions, nodes, pruned, "dead ends": deadEnds, steps: await position() }, totalsOf(printed));
    const stats = statsOf(`knight count ${board} --method search --symmetry none`);
    assert.deepEqual([solutions, nodes, pruned], [stats.count, stats.nodes, stats.pruned].map(Number), board);
    assert.match(await text("#message"), new RegExp(`^The search is over, with a total of ${stats.count} (closed )?tours?\\. It took \\d`));
  }
});

test("the knight's counters count what is drawn", async () => {
  await open("knight trace 3 4");
  const [steps, shown] = [await pictures(), await counters()];
  const reasons = steps.filter(({ kind }) => kind === "dead" || kind === "prune");
  assert.equal(reasons.flatMap((step) => step.skipped ?? []).length, shown["ruled out"]);
  assert.equal(reasons.filter(({ kind }) => kind === "dead").length, shown["dead ends"]);
});

test("a recording that is cut short claims no total, even if it ends on a solution", async () => {
  const steps = run("queens trace 4").split("\n").findIndex((line) => line.endsWith("solution 1")) + 1;
  await open(`queens trace 4 --max-steps ${steps}`);
  await page.click("#end");
  assert.equal(await text("#message"), "Solution 1. The recording stops here, with 1 solution so far.");
});

test("buttons, keys and the scrubber lead to the same pictures", async () => {
  await open("knight trace 3 4 --start 0,0 --no-prune");
  await page.click("#next");
  const [first, tour] = [await position(), await drawing()];
  assert.equal(await count("#board .number"), 12);
  await page.keyboard.press("n");
  assert.equal(await text("#message"), "Tour 2.");
  assert.equal(await page.getAttribute("#next", "aria-disabled"), "true");
  await page.click("#previous");
  await page.click("#forward");
  assert.equal(await count("#board .number"), 11);
  await page.keyboard.press("ArrowLeft");
  assert.equal(await drawing(), tour);
  await page.keyboard.press("End");
  await page.locator("#scrubber").fill(String(first));
  assert.equal(await drawing(), tour);
  await page.keyboard.press("ArrowRight");
  assert.equal(await position(), first + 1);
  await page.keyboard.press("Home");
  assert.equal(await position(), 0);
});

test("it plays, pauses, changes speed and stops at the step limit", async () => {
  await open("knight trace 6 6 --start 0,0", { colorScheme: "dark" });
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.getElementById("scrubber").value > 1);
  await page.click("#play");
  const paused = await position();
  await page.waitForTimeout(400);
  assert.equal(await position(), paused);
  const lines = run("knight trace 6 6 --start 0,0").split("\n");
  const deadEnd = lines.findIndex((line) => line.includes("must both come next"));
  await page.locator("#scrubber").fill(String(deadEnd + 1));
  assert.equal(await text("#message"), `Dead end: ${lines[deadEnd].split(": ")[1]}.`);
  assert.equal(await stamps("attacked"), 2);
  await shoot("knight-dark");
  await page.keyboard.press("+");
  assert.equal(await page.inputValue("#speed"), "15");
  await page.selectOption("#speed", "10000");
  await page.click("#play");
  await page.waitForSelector("#play:text-is('Play')");
  assert.equal(await text("#position"), "Step 10,000 of 10,000");
  assert.match(await page.innerText("#notice"), /--max-steps/);
});

test("rotating sudoku turns, then fills, with and without spin", async () => {
  const plain = run("rotating generate --seed 1");
  // Most of its solution, with the top left block spun clockwise.
  const { grid: solved } = JSON.parse(run("rotating solve --format json", plain));
  const spun = Array.from(solved, (digit, cell) => {
    const [row, column] = [Math.floor(cell / 9), cell % 9];
    return cell % 4 === 0 ? "." : row < 6 && column < 6 ? solved[(5 - column) * 9 + row] : digit;
  }).join("").replaceAll(/.{9}/g, "$&\n");
  for (const [rules, input] of [["", plain], [" --spin", spun]]) {
    const answer = JSON.parse(await open(`rotating solve --both-ways --format json${rules}`, { input, ...PHONE }));
    await page.selectOption("#speed", "1");
    const given = await digits();
    for (const place of ["#message", "#rules"]) assert.match(await text(place), rules ? /digits turn with their box/ : /digits do not turn/);
    await page.click("#forward");
    const moving = await page.evaluate(() => document.getAnimations().map((animation) => {
      animation.pause();
      animation.currentTime = 0;
    }).length);
    assert.ok(moving > 1);
    // As the turn begins, every digit is still where it was.
    assert.equal(given, await page.$$eval("[data-cell]", (cells) => {
      const [grid, toBoard] = [Array(81).fill("."), document.getElementById("board").getScreenCTM().inverse()];
      for (const cell of cells) {
        const box = cell.getBoundingClientRect();
        const { x, y } = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2).matrixTransform(toBoard);
        grid[Math.floor(y / 10) * 9 + Math.floor(x / 10)] = cell.textContent;
      }
      return grid.join("");
    }));
    await page.evaluate(() => document.getAnimations().forEach((animation) => (animation.currentTime = 1400)));
    await shoot(`rotating-phone${rules.trim()}`);
    assert.ok((await text("#message")).startsWith(`Turn 1 of ${answer.turns.length}:`));
    await page.click("#next");
    assert.equal(await digits(), answer.grid);
    assert.match(await text("#message"), new RegExp(`complete, after ${answer.turns.length} turns? and`));
    assert.equal(await counter("Turns made"), answer.turns.length);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth) <= PHONE.viewport.width);
  }
});

test("the end compares the search with brute force", async () => {
  await open("queens trace 4");
  await page.click("#end");
  assert.match(await text("#message"), /17 nodes and 44 conflicts, where brute force tries 24 permutations/);
  assert.match(await text("#rules"), /^A node is/);
});

test("passes are announced, and the images of the solutions are all 92", async () => {
  await open("queens trace 8 --symmetry full");
  const lines = run("queens trace 8 --symmetry full").split("\n");
  await page.locator("#scrubber").fill(String(lines.findIndex((line) => line.includes(" pass ")) + 1));
  assert.match(await text("#message"), /^Pass 1: /);
  assert.equal(await stamps("edge"), 4);
  await page.locator("#scrubber").fill(String(lines.findLastIndex((line) => line.includes(" barred ") && !line.startsWith("sol")) + 1));
  await shoot("queens-pass");
  const images = await page.evaluate(() => {
    document.getElementById("start").click();
    return Array.from({ length: 12 }, () => {
      document.getElementById("next").click();
      return Array.from(document.querySelectorAll(".image .queen"), (path) => path.getAttribute("d").match(/M\d+ \d+/g).toSorted().join());
    }).flat();
  });
  await shoot("queens-images");
  const expected = run("queens list 8").trim().split("\n").map((line) => line.split(",").map((column, row) => `M${column * 10} ${row * 10}`).toSorted().join());
  assert.deepEqual(images.toSorted(), expected.toSorted());
  await page.click("#end");
  assert.match(await text("#message"), /92 solutions \(12 found, .* 2,896 conflicts and 943 barred squares/);
});

test("the knight's reasons are drawn, and a move that led to a tour gets a tick", async () => {
  await open("knight trace 5 4 --start 0,0");
  const lines = run("knight trace 5 4 --start 0,0").split("\n");
  await goTo(lines.findIndex((line) => line.includes("must both come next")));
  assert.match(await text("#message"), /leads only to .* neither can be last, since/);
  assert.equal(await count("#board .ray"), 2);
  await shoot("knight-reason");
  const ruling = lines.findIndex((line) => line.includes("rule out"));
  await goTo(ruling);
  assert.equal(await stamps("skipped"), lines[ruling].split(":")[0].match(/,/g).length);
  await goTo(lines.findIndex((line) => line.endsWith("solution 1")) + 1);
  assert.deepEqual([await stamps("tick"), await stamps("cross")], [1, 0]);
  assert.match(await text("#message"), /led to 1 tour/);
});

test("the turns are listed and outlined, and a step back says what it does", async () => {
  await open("rotating solve", { input: readFileSync(inRepository("examples/rotating.txt")), reducedMotion: "reduce" });
  assert.deepEqual([await count("#aside li"), await count(".axis")], [8, 18]);
  await page.click("#forward");
  await page.click("#forward");
  await shoot("rotating-turn");
  const arrowTurnsClockwise = async () => (await page.getAttribute(".arrow", "transform")).endsWith("scale(1 1)");
  assert.deepEqual([await text("#message"), await arrowTurnsClockwise()], ["Turn 2 of 8: the top right block turns clockwise (written 1).", true]);
  await page.click("#back");
  assert.deepEqual([await text("#message"), await arrowTurnsClockwise()], ["Turn 2 of 8 is taken back: the top right block turns anticlockwise.", false]);
  assert.deepEqual([await page.getAttribute(".turned", "x"), await counter("Turns made")], ["30", 1]);
  assert.deepEqual([await text("#aside .undone"), await count("#aside .current")], ["top right ↻", 0]);
  await goTo(8);
  const [, digit, square] = /^Write (\d) in (\d,\d)\.$/.exec(await text("#message"));
  await page.click("#back");
  assert.deepEqual([await text("#message"), await count(".arrow")], [`The ${digit} in ${square} is taken back.`, 0]);

  await open("rotating solve --both-ways", { input: readFileSync(inRepository("examples/rotating.txt")), reducedMotion: "reduce" });
  const turn = (await page.locator("#aside li").allTextContents()).findIndex((item) => item.endsWith("↺"));
  await goTo(turn);
  assert.match(await text("#message"), /turns anticlockwise \(written \d'\)/);
  await page.click("#back");
  assert.match(await text("#message"), /taken back: .* turns clockwise/);
});

test("a phone shows the board, its images, the whole caption and the buttons together, and they keep their places", async () => {
  const rotating = `rotating solve ${inRepository("examples/rotating.txt")}`;
  for (const words of ["queens trace 5 --symmetry full", "knight trace 4 5 --start 0,0 --max-steps 120", rotating]) {
    await open(words, PHONE);
    for (const [width, height, leastBoard] of [[375, 553, 250], [320, 454, 150], [667, 331, 200]]) {
      await page.setViewportSize({ width, height });
      const { outside, places, board, images } = await page.evaluate(() => {
        const seen = { outside: [], places: new Set(), images: 0 };
        const [boxOf, forward] = [(id) => document.getElementById(id).getBoundingClientRect(), document.getElementById("forward")];
        document.getElementById("start").click();
        for (let left = Number(document.getElementById("scrubber").max); left >= 0; left--, forward.click()) {
          for (const element of document.querySelectorAll("#board, .image, #message, #forward")) {
            const { top, right, bottom } = element.getBoundingClientRect();
            if (top < 0 || right > innerWidth || bottom > innerHeight) seen.outside.push(document.getElementById("message").textContent);
          }
          seen.images += document.querySelectorAll(".image").length;
          seen.places.add(`${boxOf("board").height} ${boxOf("forward").top}`);
        }
        return { ...seen, places: seen.places.size, board: boxOf("board").height };
      });
      assert.deepEqual([outside, places, images], [[], 1, words.startsWith("queens") ? 10 : 0], `${words} at ${width}`);
      assert.ok(board > leastBoard, `${words} at ${width}: ${board}`);
    }
  }
});

test("Space plays or pauses once, from the speed menu and when it is held", async () => {
  await open("queens trace 8");
  await page.focus("#speed");
  await page.keyboard.press("Space");
  assert.equal(await text("#play"), "Pause");
  await page.keyboard.down("Space");
  await page.keyboard.down("Space");
  await page.keyboard.up("Space");
  assert.equal(await text("#play"), "Play");
});

test("the address keeps the step", async () => {
  await open("queens trace 6");
  await page.locator("#scrubber").fill("123");
  const picture = await drawing();
  await page.reload();
  assert.deepEqual([await position(), await drawing()], [123, picture]);
  await page.evaluate(() => (location.hash = "step=99999"));
  await page.waitForSelector("#end[aria-disabled=true]");
});

test("reduced motion is honoured, and a file's name stays text", async () => {
  const name = "<!--<script><img>&amp;\"'.txt";
  writeFileSync(join(directory, name), readFileSync(inRepository("examples/rotating.txt")));
  await open(`rotating trace ${name}`, { reducedMotion: "reduce" });
  assert.equal(await text("#subtitle"), name);
  await page.click("#forward");
  assert.equal(await counter("Turns made"), 1);
  if (!isFirefox) assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
});

test("a rotating sudoku without a solution says so", async () => {
  await open("rotating solve", { input: `11.......${" .........".repeat(8)}`, status: 1 });
  assert.match(await text("#message"), /^No turns/);
});

test("pictures are well-formed SVG", async () => {
  const puzzle = readFileSync(inRepository("examples/rotating.txt"));
  for (const [words, texts, input] of [["queens solve 8 --place 4,2 --block 0,0", 0], ["knight solve 6 8 --closed", 48], ["rotating solve", 81, puzzle]]) {
    const file = join(directory, "picture.svg");
    writeFileSync(file, run(`${words} --format svg`, input));
    await visit(file);
    assert.deepEqual([await count("parsererror"), await count("text")], [0, texts]);
    await shoot(`svg-${words.split(" ")[0]}`);
  }
});
