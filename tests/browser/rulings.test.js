// A ruling does what it says, to what the reviewer saw, and to nothing else.

import assert from "node:assert/strict";
import { test } from "node:test";

import { editor, go, item, prose, readAs, row, sees, typeRules, workbench } from "./bench.js";

const CHARTS = "Charts may be copied.";
const DEEDS = "Clerks may view deeds.";
const MAPS = "Guests may print maps.";
const LACKS_SUBJECT = 'anyone may copy chart, held because "who?"';

test("picking a subject fills the empty slot alone, after a preview", async (t) => {
  const sentence = "Pharmacists typically update stock lists, and invoices may be shredded.";
  const held = [
    'pharmacist may update stock list, held because "unsure"',
    'anyone may shred invoice, held because "who?"',
  ];
  const [bench, page] = await workbench(t, { "policy.md": prose(sentence), "review.rules": readAs(sentence, ...held) });
  await page.keyboard.press("p");
  await page.keyboard.type("caretaker");
  await page.keyboard.press("Enter");
  await sees(page, "#form .preview", /1 gained.*\+ caretaker \/ shred \/ invoice/);
  assert.doesNotMatch(bench.reviews(), /caretaker/, "the first Enter came before the preview");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "Completed");
  assert.equal(await bench.decide("caretaker", "shred", "invoice"), "permit");
  assert.equal(await bench.decide("caretaker", "update", "stock list"), "not-applicable");
  assert.match(bench.reviews(), /pharmacist may update stock list, held/);
});

test("a changed sentence shows old and new side by side, and the new reading drops the old rule", async (t) => {
  const [bench, page] = await workbench(t, { "policy.md": prose("Porters must not open drug cabinets.") });
  await row(page, "Porters").click();
  await page.keyboard.press("a");
  await sees(page, "#status", "Accepted");
  const accepted = bench.reviews();
  bench.write("policy.md", prose("Porters may open drug cabinets."));
  await sees(page, "[aria-label='As reviewed'] pre", "porter must not open drug cabinet");
  assert.equal(await page.locator("[aria-label='As it reads now'] pre").textContent(), "porter may open drug cabinet");
  await page.keyboard.press("a");
  await sees(page, "#status", "Keep the review (1), or take the new reading (2)");
  assert.equal(bench.reviews(), accepted);
  await page.keyboard.press("2");
  await sees(page, "#status", "1 prohibition removed.+ porter / open / drug cabinet");
  assert.doesNotMatch(bench.reviews(), /must not/);
});

test("renewing a corrected sentence keeps the correction and its reason", async (t) => {
  const [bench, page] = await workbench(t, {
    "policy.md": prose("Clerks may view all deeds."),
    "review.rules": readAs(DEEDS, "senior clerk may view deed", 'because "the registrar said so"'),
  });
  await page.getByRole("button", { name: "Keep the review" }).click();
  await sees(page, "#status", "+ senior clerk / view / deed");
  assert.match(bench.reviews(), /all deeds[^]*senior clerk may view deed\n {2}because "the registrar said so"/);
  assert.equal(await bench.decide("clerk", "view", "deed"), "not-applicable");
});

test("a permit that stays held stays in the queue, and a waiver is no answer to it", async (t) => {
  const [bench, page] = await workbench(t, {
    "policy.md": prose(CHARTS),
    "review.rules": readAs(CHARTS, 'pilot may print chart, held because "unsure"', LACKS_SUBJECT),
  });
  const original = bench.reviews();
  await page.keyboard.press("w");
  await sees(page, "#status", "A waiver would leave the permit held");
  await page.keyboard.press("a");
  await page.getByLabel("Who may?").press("Escape");
  assert.equal(bench.reviews(), original);

  await page.keyboard.press("e");
  assert.equal(await editor(page).inputValue(), "pilot may print chart\n___ may copy chart");
  await sees(page, "#form .problem", "Fill in the blank");
  await editor(page).fill('pilot may print chart\npilot may copy chart, held because "ask the master"');
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "A permit is still held: ask the master");
  await sees(page, "#queue [aria-current]", CHARTS);

  await page.keyboard.press("a");
  await sees(page, "#queue", "Nothing is waiting");
  assert.equal(await bench.decide("pilot", "copy", "chart"), "permit");
});

test("a double click rules once, and no key rules while the editor is open", async (t) => {
  const [bench, page] = await workbench(t, { "policy.md": prose(DEEDS, MAPS) });
  await item(page, DEEDS).click();
  await page.getByRole("button", { name: "Accept" }).hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await sees(page, "#queue [aria-current]", MAPS);
  }

  await page.keyboard.press("e");
  await page.locator("#form h3").click();
  await page.keyboard.type("arxu");
  await sees(page, "#form .preview", "No one’s access changes");
  assert.ok(await page.getByRole("button", { name: "Reject" }).isDisabled());
  assert.match(bench.reviews(), /Clerks/);
  assert.doesNotMatch(bench.reviews(), /Guests/);
});

test("a misspelt term and a merge across kinds are refused", async (t) => {
  const [bench, page] = await workbench(t, {
    "policy.md": prose("Nurses may view invoices.", "Clinical staff may print charts."),
  });
  await typeRules(page, "Nurses", "nurse may veiw invoice");
  await page.keyboard.press("Control+Enter");
  await sees(page, "#status", "Not saved: “veiw” is in no document; did you mean “view”?");

  await go(page, "Terms");
  for (const [other, cause] of [
    ["clincal staff", "did you mean “clinical staff”?"],
    ["invoice", "“nurse” is a role and “invoice” is a resource"],
  ]) {
    await page.getByLabel("Term", { exact: true }).fill("nurse");
    await page.getByLabel("Other term").fill(other);
    await page.getByLabel("Other term").press("Enter");
    await sees(page, "#status", cause);
  }
  assert.equal(bench.reviews(), "");

  await page.getByLabel("Other term").fill("medtech");
  await sees(page, "#relate .problem", "“medtech” is in no document");
  await page.getByRole("button", { name: "It is meant as written" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await sees(page, "#status", "Merged “nurse” into “medtech”");
});

test("undo names another tab's edit before it takes it back, and redo restores it", async (t) => {
  const [bench, page] = await workbench(t, { "policy.md": prose(DEEDS, MAPS) });
  const other = await bench.open();
  await row(other, MAPS).click();
  await other.keyboard.press("r");
  await sees(page, ".row", "rejected");
  const rejected = bench.reviews();

  await page.keyboard.press("u");
  await sees(page, "#confirm", `Undo an edit from another tab?Rejected “${MAPS}”, by tester.`);
  await page.keyboard.press("Enter");
  await page.locator("#confirm").waitFor({ state: "hidden" });
  assert.equal(bench.reviews(), rejected);
  await page.keyboard.press("u");
  // Cancelled and asked again within one task, before the first dialog's close event.
  await page.getByRole("button", { name: "Cancel" }).evaluate((cancel) => {
    const { body, defaultView } = cancel.ownerDocument;
    cancel.click();
    body.dispatchEvent(new defaultView.KeyboardEvent("keydown", { key: "u", bubbles: true }));
  });
  await page.locator("#confirm").getByRole("button", { name: "Undo" }).click();
  await sees(page, "#status", `Undone: Rejected “${MAPS}”`);
  assert.equal(await bench.decide("guest", "print", "map"), "permit");

  await other.locator("#redo:enabled").click();
  await sees(other, "#status", "Redone");
  assert.equal(bench.reviews(), rejected);
});

test("a pick does not claim a slot that another tab has filled", async (t) => {
  const [bench, page] = await workbench(t, {
    "policy.md": prose(CHARTS),
    "review.rules": readAs(CHARTS, LACKS_SUBJECT),
  });
  const other = await bench.open();
  for (const [tab, role] of [
    [page, "archivist"],
    [other, "pilot"],
  ]) {
    await tab.keyboard.press("p");
    await tab.keyboard.type(role);
    await sees(tab, "#form .preview", `+ ${role}`);
  }
  await other.keyboard.press("Enter");
  await sees(page, "#form pre", "pilot may copy chart");
  await sees(page, "#form .problem", "None of its permits lacks a subject");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "Not saved: this sentence or its rules changed");
  await page.keyboard.press("Enter");
  await sees(page, "#status", "Not saved: none of its permits lacks");
  assert.doesNotMatch(bench.reviews(), /archivist/);
});
