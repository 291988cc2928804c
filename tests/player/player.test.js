// Clicks through the pages that the command writes, in headless Chromium.
// EVERYWAY names the command and CHROMIUM the browser. SCREENSHOTS names a directory for pictures.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const command = process.env.EVERYWAY ?? inRepository("target/debug/everyway");
const directory = mkdtempSync(join(tmpdir(), "everyway-player-"));
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
let browser, page;
const faults = [];

before(async () => {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "install chromium, or name it in CHROMIUM");
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  browser = await chromium.launch({ executablePath, args });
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
const drawing = () => page.innerHTML("#board");
const stamps = async (style) => ((await count(`#board .${style}`)) ? (await page.getAttribute(`#board .${style}`, "d")).split("M").length - 1 : 0);
const shoot = (name) => process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
const digits = () => page.$$eval("[data-cell]", (cells) => {
  const grid = Array(81).fill(".");
  for (const cell of cells) grid[cell.dataset.cell] = cell.textContent;
  return grid.join("");
});

async function visit(file, options) {
  await page?.close();
  page = await browser.newPage({ viewport: { width: 960, height: 620 }, ...options });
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

test("the queens' page counts what the command counts", async () => {
  for (const board of ["0", "1", "3", "4", "7 --symmetry mirror", "8 --symmetry full", "8 --place 4,2 --block 0,0"]) {
    const printed = await open(`queens trace ${board}`);
    await page.click("#end");
    const [solutions, nodes, conflicts] = [await counter("Solutions"), await counter("Nodes"), await counter("Conflicts")];
    assert.match(printed, new RegExp(`^solutions ${solutions}, nodes ${nodes}, conflicts ${conflicts},.* steps ${await position()};`));
  }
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

test("the knight's page counts what the command counts", async () => {
  for (const board of ["3 4", "3 4 --start 0,0 --no-prune", "3 10 --closed", "1 1"]) {
    const printed = await open(`knight trace ${board} --max-steps 100000`);
    await page.click("#end");
    const [solutions, nodes, deadEnds] = [await counter("Solutions"), await counter("Nodes"), await counter("Dead ends")];
    assert.match(printed, new RegExp(`^solutions ${solutions}, nodes ${nodes}, pruned \\d+, dead ends ${deadEnds}, steps ${await position()}\n$`));
  }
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
    assert.ok((await text("#message")).startsWith(`Turn ${answer.turns[0]}:`));
    await page.click("#next");
    assert.equal(await digits(), answer.grid);
    assert.equal(await counter("Turns made"), answer.turns.length);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  }
});

test("reduced motion is honoured, and a file's name stays text", async () => {
  const name = "<!--<script><img>&amp;\"'.txt";
  writeFileSync(join(directory, name), readFileSync(inRepository("examples/rotating.txt")));
  await open(`rotating trace ${name}`, { reducedMotion: "reduce" });
  assert.equal(await text("#subtitle"), name);
  await page.click("#forward");
  assert.equal(await counter("Turns made"), 1);
  assert.equal(await page.evaluate(() => document.getAnimations().length), 0);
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
