// The questions that settle many rules at once.

import assert from "node:assert/strict";
import { test } from "node:test";

import { item, prose, readAs, sees, workbench } from "./bench.js";

test("naming who “you” is settles all its permits", async (t) => {
  const [bench, page] = await workbench(t, { "policy.md": prose("You may view charts.", "You may print maps.") });
  await sees(page, "#selected h2", "Who is “you”?");
  await page.keyboard.press("p");
  await page.keyboard.type("pilot");
  await sees(page, "#form .preview", "+ pilot / print / map");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "Merged “you” into “pilot”");
  assert.doesNotMatch(await page.locator("#queue").textContent(), /Who is meant/);
  assert.equal(await bench.decide("pilot", "view", "chart"), "permit");
});

test("a draft is one question, and overruling it brings its permits into force", async (t) => {
  const [bench, page] = await workbench(t, {
    "policy.md": prose("This policy is a draft and is not yet in force.", "Pilots may view charts."),
  });
  await sees(page, "#selected h2", "Does this hold for all of policy.md?");
  assert.doesNotMatch(await page.locator("#queue").textContent(), /Pilots/);
  await page.keyboard.press("2");
  await sees(page, "#queue", "Pilots may view charts");
  assert.equal(await bench.decide("pilot", "view", "chart"), "permit");
});

test("descriptions wait only when asked for, and one beside a rule stays held", async (t) => {
  const [alone, beside] = ["A nurse enters the results.", "Clerks print deeds, and may view wills."];
  const described = (rule) => `${rule}, as described, held because "it describes"`;
  const [bench, page] = await workbench(t, {
    "policy.md": prose(alone, beside),
    "a.rules": readAs(alone, described("nurse may enter result")),
    "b.rules": readAs(beside, described("clerk may print deed"), 'clerk may view will, held because "unsure"'),
  });
  assert.equal(await page.locator("#queue .item").count(), 1);
  await page.keyboard.press("a");
  await sees(page, "#queue", "Nothing is waiting");
  assert.equal(await bench.decide("clerk", "view", "will"), "permit");
  assert.equal(await bench.decide("clerk", "print", "deed"), "not-applicable");

  await page.getByLabel("Show 2 descriptions").check();
  await item(page, alone).click();
  await page.keyboard.press("a");
  await sees(page, "#status", "+ nurse / enter / result");
});
