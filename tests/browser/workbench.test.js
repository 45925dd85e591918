// The workbench in headless Chromium, against a real `ordain serve`.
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
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const ORDAIN = path.resolve(process.env.ORDAIN ?? path.join(ROOT, "target/release/ordain"));
const POLICY = "harbour-records-policy.md";
const EXPORTING = "may export gate logs";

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

/** A copy of examples/policies with some more files, a server for it, and a page. All go when the test ends. */
async function workbench(t, files = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "ordain-workbench-"));
  const file = (name) => path.join(folder, "policies", name);
  fs.cpSync(path.join(ROOT, "examples/policies"), file(""), { recursive: true });
  Object.entries(files).forEach(([name, text]) => fs.writeFileSync(file(name), text));
  const context = await browser.newContext({ viewport: { width: 1100, height: 800 } });
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error()));
  if (process.env.ASSETS) await context.route(/\/(\w+\.(js|css|svg))?$/, serveAsset);
  let server, url;

  const bench = {
    read: (name) => fs.readFileSync(file(name), "utf8"),
    write: (name, text) => fs.writeFileSync(file(name), text),
    xacml: async () => (await fetch(`${url}policy.xml`)).text(),
    async start() {
      server = spawn(ORDAIN, ["serve", "policies", "--author", "tester"], {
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

const row = (page, words) => page.locator(".row", { has: page.locator(".words", { hasText: words }) });
const sees = (page, selector, hasText) => page.locator(`body:not(.saving) ${selector}`, { hasText }).first().waitFor();
const editor = (page) => page.getByLabel("Rules, one on each line");

async function typeRules(page, words, rules) {
  await row(page, words).click();
  await page.keyboard.press("e");
  await editor(page).fill(rules);
}

test("a correction and a waiver outlast a restart, and the XACML changes", async (t) => {
  const [bench, page] = await workbench(t);
  const original = await bench.xacml();

  await typeRules(page, EXPORTING, "harbour master may export gate log");
  await sees(page, "#form .preview", "+ harbour master / export / gate log");
  assert.equal(await bench.xacml(), original, "a preview saves nothing");
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "+ harbour master / export / gate log");

  await page.locator("#queue").getByRole("button", { name: "Conflicts" }).click();
  assert.equal(await page.locator("#selected blockquote").count(), 2);
  await page.keyboard.press("w");
  await page.getByLabel("Reason").fill("riggers are vetted");
  await page.getByLabel("Author").fill("audit");
  await page.getByLabel("Last day").fill("2999-01-31");
  await page.getByLabel("Reason").press("Enter");
  await sees(page, "#status", "Waived");

  await bench.stop();
  await sees(page, "#gone", "The server has gone");
  await bench.start();
  const again = await bench.open();
  assert.match(await row(again, EXPORTING).textContent(), /harbour master may export gate log.*corrected/);
  assert.doesNotMatch(await again.locator("#queue").textContent(), /Conflicts/);
  assert.doesNotMatch(original, /harbour.master/);
  assert.match(await bench.xacml(), /harbour.master/);
  await again.getByRole("link", { name: "Findings" }).click();
  await sees(again, "#findings-list", "Waived by audit until 2999-01-31: riggers are vetted");

  await again.getByRole("button", { name: "Withdraw the waiver" }).click();
  await sees(again, "#status", "Withdrawn");
  assert.doesNotMatch(bench.read("review.rules"), /waive/);
  assert.match(bench.read("review.rules"), /harbour master/);
});

test("undo and withdrawal each restore the policy", async (t) => {
  const [bench, page] = await workbench(t);
  const original = await bench.xacml();
  for (const [key, done] of [
    ["u", "Undone"],
    ["x", "Withdrawn"],
  ]) {
    await row(page, "edit stowage plans").click();
    await page.keyboard.press("r");
    await sees(page, "#status", "− berth planner / edit / stowage plan");
    assert.notEqual(await bench.xacml(), original);
    await page.keyboard.press(key);
    await sees(page, "#status", done);
    assert.equal(await bench.xacml(), original);
  }
});

test("an error shows while typing, with its place", async (t) => {
  const [, page] = await workbench(t);
  await typeRules(page, EXPORTING, "clerk can view deed");
  await sees(page, "#form .problem", "write `may`");
  assert.equal(await page.locator("#form mark.fault").textContent(), "can");
  await page.keyboard.press("Escape");
  await page.keyboard.press("e");
  assert.equal(await editor(page).inputValue(), "clerk can view deed");
});

test("a number key completes a held permit, and the next item is selected", async (t) => {
  const [bench, page] = await workbench(t, {
    "charts.md": "Pilots must sign the log. Charts may be copied.\n\nTide tables may be printed.\n",
  });
  await page.locator("#queue .item", { hasText: "Charts may be copied" }).click();
  await sees(page, "#candidates .choice", "1pilot");
  await page.keyboard.press("1");
  await sees(page, "#status", "+ pilot / copy / chart");
  await sees(page, "#queue [aria-current]", "Tide tables");
  assert.match(bench.read("review.rules"), /pilot may copy chart/);
});

test("an edit on disk reloads the page, and keeps the selection and the typing", async (t) => {
  const [bench, page] = await workbench(t);
  await typeRules(page, EXPORTING, "pilot may exp");
  bench.write(POLICY, `${bench.read(POLICY)}\nPilots may view tide tables.\n`);
  await row(page, "Pilots may view tide tables").waitFor();
  await page.keyboard.type("ort");
  assert.equal(await editor(page).inputValue(), "pilot may export");
  await sees(page, ".row[aria-current]", EXPORTING);

  bench.write(POLICY, bench.read(POLICY).replace(EXPORTING, "may export crane logs"));
  await sees(page, ".row[aria-current]", "may export crane logs");
  await sees(page, "#form .notice", "The sentence changed");
  assert.equal(await editor(page).inputValue(), "pilot may export");

  bench.write("review.rules", "format 1\nclerk can view deed\n");
  await sees(page, "#fault", "review.rules:2:7");
  bench.write("review.rules", "format 1\n");
  await page.locator("#fault").waitFor({ state: "hidden" });
});

test("an edit from an outdated tab is refused, and its text is kept", async (t) => {
  const [bench, outdated] = await workbench(t);
  await outdated.route("**/api/version", (route) => route.fulfill({ json: { version: 1 } }));
  await typeRules(outdated, EXPORTING, "pilot may export gate log");
  await sees(outdated, "#form .preview", "+ pilot");

  const other = await bench.open();
  await typeRules(other, EXPORTING, "harbour master may export gate log");
  await other.keyboard.press("Control+Enter");
  await sees(other, "#status", "Rules corrected");
  const saved = bench.read("review.rules");

  await editor(outdated).press("Control+Enter");
  await sees(outdated, "#status", "nothing was saved");
  assert.equal(bench.read("review.rules"), saved);
  assert.equal(await editor(outdated).inputValue(), "pilot may export gate log");
  await sees(outdated, "#form pre", "harbour master may export gate log");
});

test("a request is decided, terms are related and queries run", async (t) => {
  const [, page] = await workbench(t);
  await page.getByRole("link", { name: "Terms" }).click();
  await page.getByLabel("Term", { exact: true }).fill("yard boss");
  await page.getByLabel("Relation").selectOption("place");
  await page.getByLabel("Other term").fill("berth planner");
  await page.getByRole("button", { name: "Save" }).click();
  await sees(page, "#picture text", "yard boss");

  await page.getByRole("link", { name: "Access" }).click();
  await page.locator("#access-table tr", { hasText: "yard boss" }).getByRole("button", { name: "waive" }).click();
  await sees(page, ".decision", "Conditional");
  await page.locator("#facts input").fill("400");
  await page.getByRole("button", { name: "Decide" }).click();
  await sees(page, ".decision b", "Permit");
  await page.locator("#answer .cite").first().click();
  await sees(page, ".row[aria-current]", "waive storage fees");

  await page.getByRole("link", { name: "SPARQL" }).click();
  await sees(page, "#results td", "may export gate log");
  await page.getByLabel("SPARQL query").fill("SELECT nonsense");
  await page.keyboard.press("Control+Enter");
  await page.locator("#results .problem").waitFor();
});

test("markup in a document stays text", async (t) => {
  const markup = ["<script>document.title='ran'</script>", "<img src=x onerror=document.title='ran'>"];
  const [, page] = await workbench(t, {
    "markup.txt": markup.map((each) => `Clerks may view ${each} files.\n\n`).join(""),
    "own.rules": `format 1\n${markup.map((each) => `"${each}" may view deed\n"${each}" is a kind of clerk\n`).join("")}`,
  });
  for (const each of markup) assert.ok((await page.locator("#document").textContent()).includes(each), each);
  await row(page, "onerror").click();
  for (const [view, drawn] of [
    ["Findings", ".finding"],
    ["Access", "#access-table td"],
    ["Terms", "#picture svg"],
    ["SPARQL", "#results td"],
  ]) {
    await page.getByRole("link", { name: view }).click();
    await page.locator(`${drawn}:visible`).first().waitFor();
  }
  assert.equal(await page.locator("body script, img").count(), 0);
  assert.equal(await page.title(), "Ordain workbench");
});
