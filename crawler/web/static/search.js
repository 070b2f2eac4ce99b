// Searching by a picture that is dropped, pasted or chosen.

import { whileBusy } from "./messages.js";
import { post } from "./requests.js";

const finder = document.querySelector("[data-finder]");

function searchBy(file) {
  whileBusy(finder, async () => {
    const { picture_id } = await post("/api/pictures", file);
    const asked = new URLSearchParams(new FormData(finder));
    asked.delete("q");
    asked.set("picture_id", picture_id);
    location.assign(`/search?${asked}`);
  });
}

function take(event, [file]) {
  if (!file || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  searchBy(file);
}

if (finder) {
  finder.querySelector("[type=file]").addEventListener("change", (event) => {
    take(event, event.target.files);
    event.target.value = "";
  });
  document.addEventListener("paste", (event) => take(event, event.clipboardData.files));
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files") || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    finder.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => finder.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    finder.classList.remove("dropping");
    take(event, event.dataTransfer.files);
  });
}
