// Which stills of a list are selected, by click, shift-click or keyboard.

import { isShortcut } from "./keys.js";

const list = document.querySelector("[data-items]:has([data-still])");
let anchor = null;

export const everyStill = () => [...document.querySelectorAll("[data-still]")];
export const selected = () => [...document.querySelectorAll("[data-still]:has(.tick:checked)")];
export const focused = () => document.activeElement.closest("[data-still]");

export function select(stills, isOn) {
  for (const still of stills) still.querySelector(".tick").checked = isOn;
  document.dispatchEvent(new Event("selected"));
}

function pick(still, { isRange, isOn }) {
  const stills = everyStill();
  const ends = [isRange && anchor ? anchor : still, still].map((end) => stills.indexOf(end));
  select(stills.slice(Math.min(...ends), Math.max(...ends) + 1), isOn);
  anchor = still;
}

// Rows hold different numbers of stills, so the one above or below is found by where it lies.
function inNextRow(still, step) {
  const own = still.getBoundingClientRect();
  const distance = (box) => Math.abs(box.left + box.right - own.left - own.right);
  let best = null;
  for (let other = still[step]; other; other = other[step]) {
    const box = other.getBoundingClientRect();
    if (Math.abs(box.top - own.top) < 2) continue;
    if (best && Math.abs(box.top - best.box.top) >= 2) break;
    if (!best || distance(box) < distance(best.box)) best = { other, box };
  }
  return best?.other;
}

const MOVES = {
  ArrowLeft: (still) => still.previousElementSibling,
  ArrowRight: (still) => still.nextElementSibling,
  ArrowUp: (still) => inNextRow(still, "previousElementSibling"),
  ArrowDown: (still) => inNextRow(still, "nextElementSibling"),
};

function onKey(event) {
  const still = focused();
  const isOn = still && !still.querySelector(".tick").checked;
  if (isShortcut(event, { withControl: true }) && event.key === "a") select(everyStill(), true);
  else if (!isShortcut(event)) return;
  else if (event.key === "Escape") select(selected(), false);
  else if (event.key === " " && still) pick(still, { isRange: event.shiftKey, isOn });
  else if (event.key === "ArrowRight" && !still) firstInView()?.querySelector("a").focus();
  else if (event.key in MOVES && still) {
    const next = MOVES[event.key](still);
    next?.querySelector("a").focus();
    if (next && event.shiftKey) {
      anchor = still;
      pick(next, { isRange: true, isOn: true });
    }
  } else return;
  event.preventDefault();
}

function firstInView() {
  return everyStill().find((still) => still.getBoundingClientRect().top >= 0);
}

// A click opens a still, until something is selected. From then on it selects.
function onClick(event) {
  const still = event.target.closest("[data-still]");
  if (!still) return;
  const tick = still.querySelector(".tick");
  if (event.target !== tick) {
    const opens = event.ctrlKey || event.metaKey || !event.detail;
    if (opens || !(event.shiftKey || selected().length)) return;
    event.preventDefault();
    tick.checked = event.shiftKey || !tick.checked;
  }
  pick(still, { isRange: event.shiftKey, isOn: tick.checked });
  still.querySelector("a").focus({ preventScroll: true });
}

if (list) {
  list.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
}
