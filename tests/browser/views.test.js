// The views beside the review: findings, access, terms and SPARQL.

import assert from "node:assert/strict";
import { test } from "node:test";

import { go, prose, readAs, row, sees, workbench } from "./bench.js";

const DEEDS = "Clerks may view deeds.";

test("the filters find the documents' own words, and conflicts by that name", async (t) => {
  const [, page] = await workbench(t, {
    "policy.md": prose(
      "Nurses may read lab results.",
      "Pilots may view charts.",
      "Guests may copy maps.",
      "Guests must not copy maps.",
    ),
    "own.rules": "format 1\ncook may print menu\n",
  });
  await go(page, "Access");
  await sees(page, "#access-shown", "3 of 3 grants");
  for (const [words, count] of [
    ["lab results", 1],
    ["read", 2],
    ["Nurses see", 1],
    ["invoices", 0],
  ]) {
    await page.getByLabel("Filter the access").fill(words);
    await sees(page, "#access-shown", `${count} of 3 grants`);
  }
  await go(page, "Findings");
  await page.getByLabel("Filter the findings").fill("conflict");
  assert.deepEqual(await page.locator("#findings-list h2 .tag").allTextContents(), ["conflict"]);
});

test("a tried request keeps its sentence, its facts to itself, and the first click", async (t) => {
  const rules = ["deed", "will"].map((resource) => `clerk may view ${resource}, if "the registrar has agreed"`);
  const [, page] = await workbench(t, {
    "policy.md": prose(DEEDS),
    "review.rules": `${readAs(DEEDS, ...rules)}clerk must not view will\n`,
  });
  await go(page, "Access");
  const [resource, fact] = [page.getByLabel("Resource", { exact: true }), page.getByLabel("The registrar has agreed")];
  await page.getByLabel("Roles of one person").fill("clerk");
  await page.getByLabel("Action", { exact: true }).fill("view");
  await resource.fill("deed");
  await fact.selectOption("no");
  await sees(page, ".decision", "Not applicable");
  await sees(page, "#answer", /Rules whose condition is not met.*Clerks may view deeds/);
  await fact.selectOption("yes");
  await sees(page, ".decision b", "Permit");

  await resource.press("s");
  await resource.fill("deeds");
  await sees(page, ".decision b", "Conditional");
  assert.equal(await fact.inputValue(), "");
  await page.locator("#answer .cite").click({ delay: 400 });
  await sees(page, ".row[aria-current]:visible", DEEDS);

  await go(page, "Findings");
  await sees(page, "#findings-list dd", "clerk / view / will, if “the registrar has agreed”");
  await page.getByRole("button", { name: "Try it" }).first().click();
  assert.equal(await fact.inputValue(), "true");
});

test("the SPARQL box numbers its lines, keeps what was typed, and links results to sentences", async (t) => {
  const [, page] = await workbench(t, { "policy.md": prose("Guests may print maps.", DEEDS) });
  await go(page, "SPARQL");
  const [box, typed] = [page.getByLabel("SPARQL query"), "SELECT ?rule {\n  ?rule a odrl:Permission\n}"];
  await box.fill(typed.replace("odrl:Permission", "a a"));
  assert.equal(await page.locator("#line-numbers").textContent(), "1\n2\n3");
  await box.press("Control+Enter");
  await sees(page, "#results .problem", /\b2:\d|line 2/);
  await box.fill(typed);

  await page.getByRole("button", { name: /^Permits Every enforced/ }).click();
  await page.locator("#results tr", { hasText: "clerk may view deed" }).locator(".cite").click();
  await sees(page, ".row[aria-current]:visible", DEEDS);

  await go(page, "SPARQL");
  await page.getByRole("button", { name: "Your query" }).click();
  assert.equal(await box.inputValue(), typed);
  await sees(page, "#results .iri", "urn:ordain:rule:");
  assert.equal(await page.locator("#results .cite").count(), 2);
});

test("the picture has every level of the terms, by the names that people use", async (t) => {
  const ranks = ["worker", "sailor", "officer", "mate", "bosun", "cadet"];
  const links = ranks.slice(1).map((rank, at) => `${rank} is a kind of ${ranks[at]}\n`);
  const [, page] = await workbench(t, {
    "a.md": prose('"Crew" means cooks and pilots.', "Crew may view charts."),
    "b.md": prose('"Crew" means divers and riggers.', "Crew may view maps."),
    "own.rules": `format 1\nworker may view rota\n${links.join("")}`,
  });
  await go(page, "Terms");
  await sees(page, "#picture text", "crew (in a.md)");
  const drawn = await page.locator("#picture text").allTextContents();
  assert.deepEqual(
    drawn.filter((name) => ranks.includes(name)),
    ranks,
  );
  assert.doesNotMatch(await page.locator("#terms-view").textContent(), /@/);
});

test("a correction's reason is shown", async (t) => {
  const [, page] = await workbench(t, {
    "policy.md": prose(DEEDS),
    "review.rules": readAs(DEEDS, "senior clerk may view deed", 'because "the registrar said so"'),
  });
  await row(page, DEEDS).click();
  await sees(page, "#details", "Reason: the registrar said so");
  await page.keyboard.press("e");
  assert.equal(await page.getByLabel("Reason").inputValue(), "the registrar said so");
});
