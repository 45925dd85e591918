// Ruling on a whole document: its verdicts, and its status, scope and dates.

import assert from "node:assert/strict";
import { test } from "node:test";

import { go, prose, readAs, sees, workbench } from "./bench.js";

const PASSAGE = "The porter takes the blue crate to the annex each Friday.";

test("a verdict is overruled with a passage and a reason, and goes stale when the passage changes", async (t) => {
  const files = {
    "policy.md": prose("Lunch is served at noon.", PASSAGE),
    "../law.csv": "id,text\nbackup,The organisation shall store its backups off site.\n",
  };
  const [bench, page] = await workbench(t, files, { options: ["--against", "law.csv"] });
  await go(page, "Compliance");
  await sees(page, "#judgements td", "Not addressed");
  await page.getByRole("button", { name: "Review…" }).click();
  await page.getByLabel("Your verdict").selectOption("met");
  await page.getByLabel("Why").fill("the crate holds the backup tapes");
  await sees(page, "#verdict-form .problem", "Choose the passage");
  await page.getByLabel("Passages that show it").fill("crate");
  await page.getByLabel(PASSAGE).check();
  await page.reload();
  await page.getByRole("button", { name: "Save the verdict" }).click();
  await sees(page, "#judgements tr", /Met.*blue crate.*overruled by tester.*backup tapes.*model said not addressed/);
  assert.match(bench.reviews(), /requirement "backup" of "law.csv" is met in "policy.md"[^]*about "The porter/);

  await page.getByRole("button", { name: "Undo" }).click();
  await sees(page, "#judgements td .tag", "Not addressed");
  await page.getByRole("button", { name: "Redo" }).click();
  await sees(page, "#judgements td .tag", "Met");

  bench.write("policy.md", prose("Lunch is served at noon.", PASSAGE.replace("annex", "skip")));
  await sees(page, "#judgements tr", /Not addressed.*doubtful.*stale review.*words have changed/);
  await page.getByRole("button", { name: "Withdraw" }).click();
  await sees(page, "#status", "Withdrew");
  assert.doesNotMatch(bench.reviews(), /requirement/);
});

test("a reviewer takes a document out of force, and withdraws that", async (t) => {
  const sentence = "Clerks may view deeds.";
  const files = { "policy.md": prose(sentence), "own.rules": readAs(sentence, "clerk may view deed") };
  const [bench, page] = await workbench(t, files);
  await page.getByRole("button", { name: "Restrict…" }).click();
  await sees(page, "#form .preview", "1 lost");
  await page.getByRole("button", { name: "Save" }).click();
  await sees(page, "#document header", "not in force");
  assert.equal(await bench.decide("clerk", "view", "deed"), "not-applicable");
  await page.locator("#document header").getByRole("button", { name: "Withdraw" }).click();
  await sees(page, "#document header", "Taken as in force");
  assert.equal(await bench.decide("clerk", "view", "deed"), "permit");
});
