// The player with its strip of shots, and the arrow keys on a still's page.

const player = document.querySelector("video");
const strip = document.querySelector(".strip");

function centre(still) {
  strip.scrollLeft = still.offsetLeft - (strip.clientWidth - still.offsetWidth) / 2;
}

// Marks the shot being shown, the nearest of its stills, and the line being said.
function markPosition() {
  const time = player.currentTime;
  const marks = [...document.querySelectorAll("[data-seek]")];
  const distance = (mark) => Math.abs(mark.dataset.seek - time);
  const inShot = marks
    .filter(({ dataset }) => (dataset.from ?? dataset.seek) <= time && time < dataset.until)
    .sort((a, b) => distance(a) - distance(b));
  const still = inShot.find((mark) => mark.closest(".strip"));
  const [shot, line] = [".shots", ".transcript"].map((part) => inShot.find((mark) => mark.closest(part)));
  if (still && !still.ariaCurrent && !strip.matches(":hover")) centre(still);
  for (const mark of marks) mark.ariaCurrent = [still, shot, line].includes(mark) ? "true" : null;
}

// A time is rounded, and may fall just before its frame.
function seek(seconds) {
  player.currentTime = Number(seconds) + 0.001;
}

if (player) {
  const explain = () => (document.querySelector(".unplayable").hidden = false);
  if (player.error) explain();
  player.addEventListener("error", explain);
  player.addEventListener("timeupdate", markPosition);
  document.addEventListener("click", ({ target }) => {
    const mark = target.closest("[data-seek]");
    if (mark) seek(mark.dataset.seek);
  });
  const start = location.hash.match(/^#t=(\d+(?:\.\d+)?)$/);
  if (start) seek(start[1]);
  markPosition();
} else if (strip) {
  centre(strip.querySelector("[aria-current]"));
  document.addEventListener("keydown", (event) => {
    const relation = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (relation && !isModified && !document.querySelector("dialog[open]")) {
      strip.querySelector(`[rel=${relation}]`)?.click();
    }
  });
}
