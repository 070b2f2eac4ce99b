// The Export dialog. The job's own page shows its progress and offers the zip.

import { openJob, postOnce } from "./requests.js";

const dialog = document.getElementById("export");

async function start(form) {
  const { format, splits, clips, keep_duplicates, start } = form.elements;
  const problem = form.querySelector(".problem");
  if (start.ariaBusy) return;
  start.ariaBusy = "true";
  problem.textContent = "";
  try {
    const fields = {
      ...JSON.parse(dialog.dataset.filtersInEffect),
      format: format.value,
      splits: splits.value || null,
      clips: clips.checked,
      keep_duplicates: keep_duplicates.checked,
    };
    const job = await postOnce("/api/exports", fields, { idField: "export_id", prefix: "export" });
    dialog.close();
    openJob({ job_id: job.export_id });
  } catch (error) {
    problem.textContent = error.message;
  } finally {
    start.ariaBusy = null;
  }
}

document.querySelector("[data-export]")?.addEventListener("click", () => dialog.showModal());
dialog?.addEventListener("submit", (event) => {
  event.preventDefault();
  start(event.target);
});
