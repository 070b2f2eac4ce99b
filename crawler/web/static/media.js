// The player with its strip of shots, stepping on a still's page, and pictures that are gone.

import { isShortcut } from "./keys.js";

const player = document.querySelector("video");
const strip = document.querySelector(".strip");
const standIn = document.querySelector(".stand-in");
let askedTime = 0;

function centre(still) {
  strip.scrollLeft = still.offsetLeft - (strip.clientWidth - still.offsetWidth) / 2;
}

// Marks the shot being shown, the nearest of its stills, and the line being said.
function markPosition() {
  const time = player.hidden ? askedTime : player.currentTime;
  const marks = [...document.querySelectorAll("[data-seek]")];
  const distance = (mark) => Math.abs(mark.dataset.seek - time);
  const nearest = marks.toSorted((a, b) => distance(a) - distance(b));
  const inShot = nearest.filter(({ dataset }) => (dataset.from ?? dataset.seek) <= time && time < dataset.until);
  const isStill = (mark) => mark.closest(".strip");
  const still = inShot.find(isStill) ?? (player.hidden ? nearest.find(isStill) : null);
  const [shot, line] = [".shots", ".transcript"].map((part) => inShot.find((mark) => mark.closest(part)));
  if (still && !still.ariaCurrent && !strip.matches(":hover")) centre(still);
  for (const mark of marks) mark.ariaCurrent = [still, shot, line].includes(mark) ? "true" : null;
  if (still && player.hidden) {
    standIn.querySelector("img").src = still.dataset.file;
    standIn.querySelector("a").href = still.dataset.page;
  }
}

// A time is rounded, and may fall just before its frame.
function seek(seconds) {
  askedTime = Number(seconds) + 0.001;
  if (!player.hidden) player.currentTime = askedTime;
  markPosition();
}

// Stills take the player's place.
function giveUp() {
  player.pause();
  player.hidden = true;
  document.getElementById("unplayable").hidden = false;
  if (standIn) standIn.hidden = false;
  else player.parentElement.hidden = true;
  markPosition();
}

function watchPlayer() {
  // A browser that knows only a file's sound plays that, and reports no error.
  const check = () => (player.error || (player.readyState && !player.videoWidth)) && giveUp();
  for (const type of ["error", "loadedmetadata"]) player.addEventListener(type, check);
  check();
  player.addEventListener("timeupdate", markPosition);
  document.addEventListener("click", ({ target }) => {
    const mark = target.closest("[data-seek]");
    if (mark) seek(mark.dataset.seek);
  });
  const start = location.hash.match(/^#t=(\d+(?:\.\d+)?)$/);
  if (start) seek(start[1]);
  else markPosition();
}

// Each step replaces the last in the history, so that one Back leads to the gallery.
function watchSteps() {
  centre(strip.querySelector("[aria-current]"));
  strip.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    location.replace(link.href);
  });
  document.addEventListener("keydown", (event) => {
    const relation = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
    if (relation && isShortcut(event) && !event.shiftKey) strip.querySelector(`[rel=${relation}]`)?.click();
  });
}

function markIfMissing(image) {
  if (image.matches?.("img")) image.toggleAttribute("data-missing", image.complete && !image.naturalWidth);
}

if (player) watchPlayer();
else if (strip) watchSteps();
for (const type of ["error", "load"]) document.addEventListener(type, ({ target }) => markIfMissing(target), true);
for (const image of document.images) markIfMissing(image);
