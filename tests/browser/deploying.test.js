// From the documents' words to the organisation's ids, and its own tests.

import assert from "node:assert/strict";
import { test } from "node:test";

import { go, item, prose, row, sees, workbench } from "./bench.js";

const CATALOGUE = "kind,id,name\nrole,grp:rn,Nurses\nresource,ehr,Patient Charts\n";

test("a term is bound by a suggestion or by typing, and an unknown id is refused", async (t) => {
  const [bench, page] = await workbench(t, {
    "own.rules": "format 1\nnurse may view patient chart\n",
    "../catalogue.csv": CATALOGUE,
    "../ordain.toml": 'catalogue = "catalogue.csv"\n',
  });
  await sees(page, "#selected h2", "What is the resource “patient chart”");
  await sees(page, "#selected .choice", "1Patient Charts");
  await page.keyboard.press("1");
  await sees(page, "#selected h2", "What is the role “nurse”");
  await page.keyboard.press("p");
  await page.keyboard.type('"grp:nurses"');
  await sees(page, "#form .problem", "grp:nurses");
  await page.getByLabel("is bound to").fill('"grp:rn"');
  await page.keyboard.press("Enter");
  await sees(page, "#status", "+ grp:rn / view / ehr");
  await sees(page, "#queue", "Nothing is waiting");
  assert.match(bench.reviews(), /bind resource patient chart to "ehr"[^]*bind role nurse to "grp:rn"/);
});

test("where only reviewed permits are enforced, the tests pass once the permit is accepted", async (t) => {
  const expected = { id: "clerks-view", subject: "clerk", action: "view", resource: "deed", expect: "permit" };
  const files = {
    "policy.md": prose("Clerks may view deeds."),
    "../tests.jsonl": `${JSON.stringify(expected)}\n`,
    "../ordain.toml": 'enforce = "reviewed"\n',
  };
  const [, page] = await workbench(t, files, { options: ["--tests", "tests.jsonl"] });
  await go(page, "Tests");
  await sees(page, "#test-results tr", /failed.*clerks-view.*Not applicable/);
  await go(page, "Review");
  await sees(page, "#queue", "Permits to review");
  await item(page, "Clerks").click();
  await page.keyboard.press("a");
  await row(page, "Clerks").getByText("accepted").waitFor();
  await go(page, "Tests");
  await sees(page, "#tests-summary", "1 of 1 test in tests.jsonl pass");
});
