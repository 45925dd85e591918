// What the tests share: headless Chromium, and a real `ordain serve` on documents of the test's own.
//
//   ORDAIN    the binary (default: target/release/ordain)
//   CHROMIUM  the browser (default: chromium on PATH)
//   ASSETS    a folder to serve the page's files from, in place of those in the binary

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const ORDAIN = path.resolve(process.env.ORDAIN ?? path.join(ROOT, "target/release/ordain"));
const EXAMPLES = path.join(ROOT, "examples/policies");

/** The files of examples/policies, by name. */
export const examples = () =>
  Object.fromEntries(fs.readdirSync(EXAMPLES).map((name) => [name, fs.readFileSync(path.join(EXAMPLES, name))]));

/** A document of these sentences. */
export const prose = (...sentences) => `${sentences.join("\n\n")}\n`;

/** A review file that gives a sentence these rules, whatever the reader makes of it. */
export const readAs = (sentence, ...rules) => `format 1\nsentence "${sentence}"\n  ${rules.join("\n  ")}\n`;

let browser;

function findChromium() {
  const onPath = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser"].map((name) => path.join(folder, name)),
  );
  return process.env.CHROMIUM ?? onPath.find(fs.existsSync) ?? assert.fail("put chromium on PATH, or set CHROMIUM");
}

before(async () => {
  browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
});

after(() => browser?.close());

/** A folder with these files, a server for it, and a page. All go when the test ends. `under` starts the server. */
export async function workbench(t, files, { under = [], options = [] } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "ordain-workbench-"));
  const file = (name) => path.join(folder, "policies", name);
  fs.mkdirSync(file(""));
  Object.entries(files).forEach(([name, text]) => fs.writeFileSync(file(name), text));
  const context = await browser.newContext({ viewport: { width: 1100, height: 800 } });
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error()));
  if (process.env.ASSETS) await context.route(/\/(\w+\.(js|css|svg))?$/, serveAsset);
  let server, url;

  const bench = {
    folder: file(""),
    reviews: () => (fs.existsSync(file("review.rules")) ? bench.read("review.rules") : ""),
    async decide(subject, action, resource) {
      const body = JSON.stringify({ subject, action, resource });
      return (await (await fetch(`${url}decide`, { method: "POST", body })).json()).decision;
    },
    read: (name) => fs.readFileSync(file(name), "utf8"),
    write: (name, text) => fs.writeFileSync(file(name), text),
    xacml: async () => (await fetch(`${url}policy.xml`)).text(),
    async start() {
      const [program, ...words] = [...under, ORDAIN, "serve", "policies", "--author", "tester", ...options];
      server = spawn(program, words, {
        cwd: folder,
        stdio: ["ignore", "pipe", "inherit"],
      });
      await once(server, "spawn");
      for await (const line of createInterface(server.stdout)) {
        url = /http:\S+/.exec(line)?.[0];
        if (url) return;
      }
      assert.fail("the server printed no address");
    },
    async stop() {
      if (server.kill()) await once(server, "exit");
    },
    async open() {
      const page = await context.newPage();
      await page.goto(url);
      await page.locator(".row").first().waitFor();
      return page;
    },
  };
  t.after(async () => {
    await context.close();
    await bench.stop();
    fs.rmSync(folder, { recursive: true });
    assert.deepEqual(errors, []);
  });
  await bench.start();
  return [bench, await bench.open()];
}

/** With the server's own Content-Security-Policy. */
async function serveAsset(route) {
  const name = new URL(route.request().url()).pathname.split("/").at(-1) || "index.html";
  const headers =
    name === "index.html"
      ? { "content-security-policy": (await route.fetch()).headers()["content-security-policy"] }
      : {};
  await route.fulfill({ path: path.join(process.env.ASSETS, name), headers });
}

export const row = (page, words) => page.locator(".row", { has: page.locator(".words", { hasText: words }) });
export const sees = (page, selector, hasText) =>
  page.locator(`body:not(.saving) ${selector}`, { hasText }).first().waitFor();
export const go = (page, view) => page.getByRole("link", { name: view }).click();
export const item = (page, hasText) => page.locator("#queue .item button", { hasText });
export const editor = (page) => page.getByLabel("Rules, one on each line");

export async function typeRules(page, words, rules) {
  await row(page, words).click();
  await page.keyboard.press("e");
  await editor(page).fill(rules);
}

/** Drags the mouse across some words of the selected sentence. */
export async function selectWords(page, words) {
  const [first, last] = await page.locator("#selected .words").evaluate((sentence, words) => {
    const page = sentence.ownerDocument;
    const letters = [];
    const walker = page.createTreeWalker(sentence, page.defaultView.NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) letters.push(...[...walker.currentNode.data].map((_, at) => [walker.currentNode, at]));
    const start = sentence.textContent.indexOf(words);
    return [start, start + words.length - 1].map((index) => {
      const [range, [node, at]] = [page.createRange(), letters[index]];
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      return range.getBoundingClientRect().toJSON();
    });
  }, words);
  await page.mouse.move(first.left + 1, first.top + first.height / 2);
  await page.mouse.down();
  await page.mouse.move(last.right - 1, last.top + last.height / 2);
  await page.mouse.up();
  await sees(page, "#marking:visible", `“${words}”`);
}
