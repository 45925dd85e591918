// Reviewing, from the first screen to the export.

import assert from "node:assert/strict";
import { test } from "node:test";

import { editor, examples, item, prose, readAs, row, sees, selectWords, typeRules, workbench } from "./bench.js";

const POLICY = "harbour-records-policy.md";
const EXPORTING = "may export gate logs";

test("a correction and a waiver outlast a restart, and the XACML changes", async (t) => {
  const [bench, page] = await workbench(t, examples());
  const original = await bench.xacml();

  await typeRules(page, EXPORTING, "harbour master may export gate log");
  await sees(page, "#form .preview", "+ harbour master / export / gate log");
  assert.equal(await bench.xacml(), original, "a preview saves nothing");
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "+ harbour master / export / gate log");

  await page.locator("#queue").getByRole("button", { name: /^Conflicts/ }).click();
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
  await sees(again, "#status", "Withdrew");
  assert.doesNotMatch(bench.read("review.rules"), /waive/);
  assert.match(bench.read("review.rules"), /harbour master/);
});

test("undo and withdrawal each restore the policy", async (t) => {
  const [bench, page] = await workbench(t, examples());
  const original = await bench.xacml();
  for (const [key, done] of [
    ["u", "Undone"],
    ["x", "Withdrew"],
  ]) {
    await row(page, "edit stowage plans").click();
    await page.keyboard.press("r");
    await sees(page, "#status", "− berth planner / edit / stowage plan");
    assert.notEqual(await bench.xacml(), original);
    await row(page, "edit stowage plans").click();
    await page.keyboard.press(key);
    await sees(page, "#status", done);
    assert.equal(await bench.xacml(), original);
  }
});

test("an error shows while typing, with its place", async (t) => {
  const [, page] = await workbench(t, examples());
  await typeRules(page, EXPORTING, "clerk can view deed");
  await sees(page, "#form .problem", "write `may`");
  assert.equal(await page.locator("#form mark.fault").textContent(), "can");
  await page.keyboard.press("Escape");
  await page.keyboard.press("e");
  assert.equal(await editor(page).inputValue(), "clerk can view deed");
});

test("a number key completes a held permit after a preview, and the next item is selected", async (t) => {
  const [bench, page] = await workbench(t, {
    "charts.md": prose("Pilots must sign the log.", "Charts may be copied.", "Tide tables may be printed."),
    "review.rules":
      readAs("Charts may be copied.", 'anyone may copy chart, held because "who?"') +
      'sentence "Tide tables may be printed."\n  anyone may print tide table, held because "who?"\n',
  });
  await item(page, "Charts may be copied").click();
  await sees(page, "#candidates .choice", "1pilot");
  await page.keyboard.press("1");
  await sees(page, "#form .preview", "+ pilot / copy / chart");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "+ pilot / copy / chart");
  await sees(page, "#queue [aria-current]", "Tide tables");
  assert.match(bench.reviews(), /pilot may copy chart/);
});

test("ticked items are accepted or rejected together, and the progress shows it", async (t) => {
  const [bench, page] = await workbench(t, {
    "policy.md": prose(
      "Clerks may view deeds.",
      "Clerks may print wills.",
      "Guests may view maps.",
      "Guests may copy maps.",
    ),
  });
  await sees(page, "#progress", "0 of 4 permits reviewed");
  await page.keyboard.press("/");
  await page.keyboard.type("guest may");
  assert.equal(await page.locator("#queue .item").count(), 2);
  await page.getByLabel("Tick all: Enforced permits").check();
  await page.keyboard.press("r");
  await sees(page, "#form .preview", "2 lost");
  assert.equal(bench.reviews(), "");
  await page.keyboard.type("guests have left");
  await sees(page, "#form .preview[aria-busy=false]", "2 lost");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "Rejected 2 items");
  assert.equal(bench.reviews().match(/reject\n {2}because "guests have left"/g).length, 2);

  await page.locator("#find").fill("");
  await item(page, "deeds").click();
  await page.keyboard.press("T");
  await page.getByRole("button", { name: "Accept 2" }).click();
  await sees(page, "#form .preview", "No one’s access changes");
  await page.keyboard.press("Enter");
  await sees(page, "#progress", "2 of 2 permits reviewed");
  await sees(page, "#queue", "Nothing is waiting");
  await page.keyboard.press("u");
  await sees(page, "#progress", "0 of 2 permits reviewed");
});

test("search covers the rules as well as the text", async (t) => {
  const [, page] = await workbench(t, {
    "policy.md": prose("Clerks may view deeds.", "Guests may view maps.", "Charts may be copied."),
    "review.rules": readAs("Charts may be copied.", "navigator may copy chart"),
  });
  // The selected sentence stays whatever is searched for.
  await row(page, "Clerks may view deeds").click();
  await page.locator("#find").fill("navigators");
  assert.equal(await row(page, "Charts may be copied").count(), 1);
  assert.equal(await row(page, "Guests may view maps").count(), 0);
});

test("a rule is corrected by selecting words and giving them a role", async (t) => {
  const sentence = "Night porters may open the cabinets if the matron agrees.";
  const [bench, page] = await workbench(t, {
    "policy.md": prose(sentence),
    "review.rules": readAs(sentence, 'anyone may open matron, held because "unsure"'),
  });
  for (const [words, key, rule] of [
    ["Night porters", "1", "night porter may open matron"],
    ["the cabinets", "3", "night porter may open cabinet"],
    ["if the matron agrees", "4", 'night porter may open cabinet, if "the matron agrees"'],
  ]) {
    await selectWords(page, words);
    await page.keyboard.press(key);
    await page.locator("#marking").waitFor({ state: "hidden" });
    assert.equal(await editor(page).inputValue(), rule);
  }
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "+ night porter / open / cabinet, if “the matron agrees”");
  assert.equal(await bench.decide("night porter", "open", "cabinet"), "conditional");
});

test("one answer makes two terms one", async (t) => {
  const [bench, page] = await workbench(t, {
    "own.rules": "format 1\nnurse may view lab result\nporter must not view laboratory result\n",
  });
  await sees(page, "#selected h2", "Are “lab result” and “laboratory result” one term?");
  await page.keyboard.press("1");
  await sees(page, "#queue", "Nothing is waiting");
  assert.equal(await bench.decide("porter", "view", "lab result"), "deny");
});

test("an edit on disk reloads the page, and keeps the selection and the typing", async (t) => {
  const [bench, page] = await workbench(t, examples());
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
  const [bench, outdated] = await workbench(t, examples());
  await outdated.route("**/api/version", (route) => route.fulfill({ json: { version: 1 } }));
  await typeRules(outdated, EXPORTING, "pilot may export gate log");
  await sees(outdated, "#form .preview", "+ pilot");

  const other = await bench.open();
  await typeRules(other, EXPORTING, "harbour master may export gate log");
  await other.keyboard.press("Control+Enter");
  await sees(other, "#status", "Corrected");
  const saved = bench.read("review.rules");

  await editor(outdated).press("Control+Enter");
  await sees(outdated, "#status", "nothing was saved");
  assert.equal(bench.read("review.rules"), saved);
  assert.equal(await editor(outdated).inputValue(), "pilot may export gate log");
  await sees(outdated, "#form pre", "harbour master may export gate log");
});

test("a request is decided, terms are related and queries run", async (t) => {
  const [, page] = await workbench(t, examples());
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
    ...examples(),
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
