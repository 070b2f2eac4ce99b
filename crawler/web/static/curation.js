// Rejecting and tagging stills, with undo: the selected ones, or else the one in focus or on show.

import { isShortcut } from "./keys.js";
import { plural, say } from "./messages.js";
import { post } from "./requests.js";
import { everyStill, focused, select, selected } from "./selection.js";

const BATCH = 1000;
const bar = document.querySelector("[data-curation]");
const controls = bar?.elements;
const undoable = [];
let lastFocused = null;
let queue = Promise.resolve();

const idOf = (still) => still.dataset.still;
const isRejected = (still) => "rejected" in still.dataset;
const tagName = () => controls.tag.value.trim().replace(/\s+/g, " ");
const hasTag = (still, name) => JSON.parse(still.dataset.tags).includes(name);

function targets() {
  if (!controls.count) return everyStill();
  const chosen = selected();
  return chosen.length ? chosen : [lastFocused].filter(Boolean);
}

function showState() {
  const stills = targets();
  const all = (test) => stills.length > 0 && stills.every(test);
  controls.reject.firstChild.textContent = all(isRejected) ? "Restore" : "Reject";
  controls.add.firstChild.textContent = all((still) => hasTag(still, tagName())) ? "Untag" : "Tag";
  controls.reject.disabled = controls.add.disabled = !stills.length;
  controls.undo.disabled = !undoable.length;
  bar.classList.toggle("needed", selected().length + undoable.length > 0);
  if (!controls.count) return;
  const count = selected().length;
  controls.count.value = !count && lastFocused ? "1 in focus" : `${count.toLocaleString("en")} selected`;
}

async function inBatches(stills, send) {
  for (let start = 0; start < stills.length; start += BATCH) await send(stills.slice(start, start + BATCH));
}

// Every still on the page, since a verdict spreads to copies.
function readMarks() {
  return inBatches(everyStill(), async (stills) => {
    const marks = await post("/frame-marks", JSON.stringify(stills.map(idOf)));
    for (const still of stills) {
      const { rejected = false, tags = [] } = marks[idOf(still)] ?? {};
      still.toggleAttribute("data-rejected", rejected);
      still.dataset.tags = JSON.stringify(tags);
      still.querySelector(".tags").textContent = tags.join(", ");
    }
  });
}

function patch(stills, change) {
  return inBatches(stills, (batch) => {
    return post("/api/frames", JSON.stringify({ frame_ids: batch.map(idOf), ...change }), "PATCH");
  });
}

// One after the other, so that a quick second key sees what the first has done.
function inTurn(work) {
  queue = queue
    .then(async () => {
      const outcome = await work();
      await readMarks();
      document.dispatchEvent(new Event("curated"));
      if (outcome) say(outcome);
    })
    .catch((error) => say(error.message))
    .then(showState);
}

// Turns something on for the stills that lack it, or else off for all of them.
function toggle({ has, change, verb }) {
  const stills = targets();
  if (!stills.length) return say("Select a still first.");
  inTurn(async () => {
    const isOn = !stills.every(has);
    const changed = stills.filter((still) => has(still) !== isOn);
    await patch(changed, change(isOn));
    undoable.push({ changed, reverse: change(!isOn) });
    return `${verb(isOn)} ${plural(changed.length, "still")}.`;
  });
  if (controls.count) select(stills, false);
}

function reject() {
  toggle({
    has: isRejected,
    change: (rejected) => ({ rejected }),
    verb: (isOn) => (isOn ? "Rejected" : "Restored"),
  });
}

function tag() {
  const name = tagName();
  if (!name) {
    bar.classList.add("needed");
    return controls.tag.focus();
  }
  sessionStorage.tag = name;
  toggle({
    has: (still) => hasTag(still, name),
    change: (isOn) => ({ [isOn ? "add_tags" : "remove_tags"]: [name] }),
    verb: (isOn) => (isOn ? `Put “${name}” on` : `Took “${name}” off`),
  });
  leaveTheBar();
}

function leaveTheBar() {
  controls.tag.blur();
  lastFocused?.querySelector("a").focus({ preventScroll: true });
}

function undo() {
  inTurn(async () => {
    const last = undoable.at(-1);
    if (!last) return "There is nothing to undo.";
    await patch(last.changed, last.reverse);
    undoable.pop();
    return `Undone for ${plural(last.changed.length, "still")}.`;
  });
}

function onKey(event) {
  const key = event.key.toLowerCase();
  const isUndo = key === "z" && !event.shiftKey && isShortcut(event, { withControl: true });
  const action = isUndo ? undo : isShortcut(event) && { x: reject, t: tag, z: undo }[key];
  if (!action || event.repeat) return;
  event.preventDefault();
  action();
}

if (bar) {
  controls.tag.value = sessionStorage.tag ?? "";
  controls.reject.addEventListener("click", ({ detail }) => detail < 2 && reject());
  controls.add.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  controls.undo.addEventListener("click", undo);
  controls.all?.addEventListener("click", () => select(everyStill(), true));
  controls.none?.addEventListener("click", () => select(selected(), false));
  controls.tag.addEventListener("keydown", ({ key }) => key === "Escape" && leaveTheBar());
  bar.addEventListener("input", showState);
  bar.addEventListener("submit", (event) => {
    event.preventDefault();
    tag();
  });
  document.addEventListener("focusin", ({ target }) => {
    if (!bar.contains(target)) lastFocused = controls.count ? focused() : null;
    showState();
  });
  document.addEventListener("selected", showState);
  document.addEventListener("keydown", onKey);
  showState();
}
