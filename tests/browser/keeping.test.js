// Nothing that a reviewer typed or saved is lost.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { editor, item, prose, readAs, row, sees, typeRules, workbench } from "./bench.js";

const DEEDS = "Clerks may view deeds.";
const MAPS = "Guests may print maps.";

test("a draft follows its sentence through a rewording, an insertion and a reload", async (t) => {
  const [bench, page] = await workbench(t, { "policy.md": prose(MAPS, DEEDS, "Clerks may view wills.") });
  await typeRules(page, DEEDS, "registrar may view deed");
  await row(page, MAPS).click();
  bench.write(
    "policy.md",
    prose(MAPS, "Pilots may copy charts.", "Clerks may view old deeds.", "Clerks may view wills."),
  );
  await row(page, "Pilots").click();
  await page.keyboard.press("e");
  assert.equal(await editor(page).inputValue(), "pilot may copy chart");

  await page.locator("#drafts").getByRole("button", { name: DEEDS }).click();
  await page.reload();
  await sees(page, "#form .notice", "The sentence changed");
  await sees(page, ".row[aria-current]", "old deeds");
  assert.equal(await editor(page).inputValue(), "registrar may view deed");
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "Not saved: this sentence or its rules changed");
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "Corrected “Clerks may view old deeds.”");
  assert.equal(await page.locator("#drafts button").count(), 0);
});

test("the draft of a deleted sentence is kept, and goes to no other", async (t) => {
  const [bench, page] = await workbench(t, { "policy.md": prose(DEEDS, "Clerks may view wills.") });
  await typeRules(page, DEEDS, "registrar may view deed");
  bench.write("policy.md", prose(MAPS, "Clerks may view wills."));
  await sees(page, "#form .notice", "no longer in the documents");
  await editor(page).press("Control+Enter");
  await sees(page, "#status", "Not saved");
  assert.equal(await editor(page).inputValue(), "registrar may view deed");
  assert.equal(bench.reviews(), "");
});

test("the pick and waive forms go on working after a rewording", async (t) => {
  const bans = "Clerks must not view deeds.";
  const [bench, page] = await workbench(t, { "policy.md": prose("Charts may be copied.", DEEDS, bans) });
  await item(page, "Charts").click();
  await page.keyboard.press("p");
  await page.keyboard.type("pilot");
  await page.locator("#queue").getByRole("button", { name: /^Conflicts/ }).click();
  await page.keyboard.press("w");
  await page.keyboard.type("being redrafted");

  bench.write("policy.md", prose("Maps may be copied.", "Clerks may read deeds.", bans));
  await sees(page, "#form .notice", "The sentence changed");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "Not saved");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "Waived");
  assert.match(bench.reviews(), /about "Clerks may read deeds."[^]*being redrafted/);

  await page.locator("#drafts button").click();
  await sees(page, "#form .preview", "+ pilot / copy / map");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "Not saved");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "Completed “Maps may be copied.”");
});

/** A save that fails names the cause, changes neither the file nor the policy, and keeps the typing. */
async function failsWhole(bench, page, cause) {
  const [before, files] = [bench.reviews(), fs.readdirSync(bench.folder)];
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", cause);
  assert.equal(bench.reviews(), before);
  assert.deepEqual(fs.readdirSync(bench.folder), files);
  assert.equal(await bench.decide("guest", "view", "deed"), "not-applicable");
  assert.equal(await editor(page).inputValue(), "guest may view deed");
  assert.ok(await page.locator("#undo").isDisabled());
}

const FILES = { "policy.md": prose(DEEDS, MAPS), "review.rules": readAs(MAPS, "accept") };

test("a save into a read-only folder loses nothing, and succeeds once it is writable", async (t) => {
  // Root may write anywhere, until it gives up that power.
  const under = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : [];
  const [bench, page] = await workbench(t, FILES, { under });
  await typeRules(page, DEEDS, "guest may view deed");
  fs.chmodSync(bench.folder, 0o555);
  try {
    await failsWhole(bench, page, /Not saved: .*policies: permission denied/);
  } finally {
    fs.chmodSync(bench.folder, 0o755);
  }
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "+ guest / view / deed");
});

test("a save that runs out of room halfway loses nothing", async (t) => {
  // The limit on a file's size, here 512 bytes, stops a write as a full disk does.
  const under = ["sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh"];
  const [bench, page] = await workbench(t, FILES, { under });
  await typeRules(page, DEEDS, "guest may view deed");
  await page.getByLabel("Reason").fill("a long reason ".repeat(100));
  await failsWhole(bench, page, /Not saved: .*review\.rules: File too large/);
  await page.getByLabel("Reason").fill("a short one");
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "+ guest / view / deed");
});
