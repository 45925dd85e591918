// Starts the page, switches views, and keeps in step with the server.

import { startAccess } from "./access.js";
import { get, refusal } from "./api.js";
import { startCompliance } from "./compliance.js";
import { startDocument } from "./document.js";
import { byId, fill, h, markCurrent } from "./dom.js";
import { isSaving, undo } from "./edits.js";
import { startFindings } from "./findings.js";
import { startForms } from "./form.js";
import { startKeys } from "./keys.js";
import { startPanel } from "./panel.js";
import { startQueue } from "./queue.js";
import { startRequest } from "./request.js";
import { startSparql } from "./sparql.js";
import { say } from "./status.js";
import { load, on, select, show, state, view } from "./store.js";
import { startTerms } from "./terms.js";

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
  byId("queue-count").textContent = String(state.queue.length);
  byId("findings-count").textContent = String(state.findings.filter((each) => !each.waived).length);
  byId("compliance-tab").hidden = state.judgements.length === 0;
  byId("undo", "button").disabled = !state.canUndo;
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
    startFindings,
    startAccess,
    startRequest,
    startTerms,
    startSparql,
    startCompliance,
    startKeys,
  ];
  parts.forEach((startPart) => startPart());
  byId("undo").onclick = undo;
  addEventListener("hashchange", followAddress);
  drawFrame();
  followAddress();
  select(state.queue[0] ?? {});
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
