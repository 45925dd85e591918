// Starts the page, switches views, and keeps in step with the server.

import { startAccess } from "./access.js";
import { follow } from "./anchors.js";
import { get, refusal } from "./api.js";
import { startCompliance } from "./compliance.js";
import { startDocument } from "./document.js";
import { byId, fill, h, markCurrent } from "./dom.js";
import { isSaving, redo, undo } from "./edits.js";
import { startFindings } from "./findings.js";
import { resumeOpen, startForms } from "./form.js";
import { startKeys } from "./keys.js";
import { startMarking } from "./marking.js";
import { recall } from "./memory.js";
import { startPanel } from "./panel.js";
import { startQueue } from "./queue.js";
import { startRequest } from "./request.js";
import { startSparql } from "./sparql.js";
import { say } from "./status.js";
import { load, on, select, show, state, view } from "./store.js";
import { startTerms } from "./terms.js";
import { startTests } from "./tests.js";
import { startVerdict } from "./verdict.js";

const POLL_INTERVAL = 1000;

const tabs = [...byId("tabs").querySelectorAll("a")];

function followAddress() {
  show(tabs.find((tab) => tab.hash === location.hash && !tab.hidden)?.hash.slice(1) ?? "review");
}

function drawView() {
  markCurrent(
    byId("tabs"),
    tabs.find((tab) => tab.hash === `#${view}`),
  );
  tabs.forEach(({ hash }) => (byId(`${hash.slice(1)}-view`).hidden = hash !== `#${view}`));
}

function drawFrame() {
  byId("queue-count").textContent = String(state.queue.items.length);
  byId("findings-count").textContent = String(state.findings.filter((each) => !each.waived).length);
  byId("tests-tab").hidden = !state.tests;
  byId("compliance-tab").hidden = state.judgements.length === 0;
  for (const way of /** @type {const} */ (["undo", "redo"])) {
    Object.assign(byId(way), { disabled: !state[way], title: state[way]?.description ?? "" });
  }
  byId("fault").hidden = !state.fault;
  fill(
    byId("fault"),
    "The files do not build. This is the last state that did, and editing waits until they are mended.",
    h("code", "", state.fault),
  );
  if (view === "compliance" && state.judgements.length === 0) show("review");
}

function start() {
  on("view", drawView);
  on("state", drawFrame);
  const parts = [
    startQueue,
    startDocument,
    startPanel,
    startForms,
    startMarking,
    startFindings,
    startAccess,
    startRequest,
    startTerms,
    startSparql,
    startTests,
    startCompliance,
    startVerdict,
    startKeys,
  ];
  parts.forEach((startPart) => startPart());
  byId("undo").onclick = undo;
  byId("redo").onclick = redo;
  addEventListener("hashchange", followAddress);
  drawFrame();
  followAddress();
  const last = follow(state, recall("selection", {}));
  select(last.sentence || last.finding ? last : (state.queue.items[0] ?? {}));
  if (view === "review") resumeOpen();
  say(`${state.coverage} Edits are saved at once in ${state.reviewFile.split(/[\\/]/).at(-1)}.`, "faint");
}

async function keepInStep() {
  if (!state) {
    await load();
    start();
  } else if (!document.hidden) {
    const { version } = await get("api/version");
    if (version <= state.version || isSaving) return;
    await load();
    say("The files changed, and the page is up to date.", "faint");
  }
}

async function poll() {
  try {
    await keepInStep();
    byId("gone").hidden = true;
  } catch (error) {
    const refused = refusal(error);
    byId("gone").hidden = !refused.isGone;
    if (!refused.isGone) say(refused.message, "deny");
  } finally {
    setTimeout(poll, POLL_INTERVAL);
  }
}

poll();
