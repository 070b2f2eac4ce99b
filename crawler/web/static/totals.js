// How many stills the gallery's filters show. They are counted after the page has come.

import { plural } from "./messages.js";
import { getJson } from "./requests.js";

const url = document.getElementById("totals")?.dataset.totals;
let isCounting = false;
let isStale = false;

function inWords({ stills, videos, bound }) {
  if (bound === "lower") return `${plural(stills, "still")} or more`;
  return `${bound ? "Up to " : ""}${plural(stills, "still")} from ${plural(videos, "video")}`;
}

// One count at a time, however fast stills are rejected.
async function count() {
  isStale = isCounting;
  if (isCounting) return;
  isCounting = true;
  const text = await getJson(url).then(inWords, () => "");
  for (const place of document.querySelectorAll("[data-totals]")) place.textContent = text;
  isCounting = false;
  if (isStale) count();
}

if (url) {
  document.addEventListener("curated", count);
  count();
}
