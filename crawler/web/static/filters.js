// The bar of filters, and the dialog that finds a job too old to be listed in it.

import { getPage } from "./requests.js";

const form = document.querySelector("[data-filters]");
const dialog = document.getElementById("find-job");

async function listJobs(box, paging) {
  const text = box.value;
  try {
    const page = await getPage(`/job-choices?${new URLSearchParams({ text, ...paging })}`);
    if (box.value !== text) return;
    dialog.querySelector(".found").replaceWith(page.querySelector(".found"));
    box.scrollIntoView({ block: "nearest" });
  } catch (error) {
    dialog.querySelector(".found").textContent = error.message;
  }
}

function offerOlderJobs(select, box) {
  let chosen = select.selectedIndex;
  select.addEventListener("change", () => {
    if (!select.selectedOptions[0].matches("[data-find-job]")) return (chosen = select.selectedIndex);
    select.selectedIndex = chosen;
    dialog.showModal();
    listJobs(box);
  });
  box.addEventListener("input", () => listJobs(box));
  dialog.addEventListener("click", ({ target }) => target.dataset.cursor && listJobs(box, { ...target.dataset }));
  dialog.addEventListener("submit", ({ submitter }) => {
    if (!submitter) return;
    select.add(new Option(submitter.value, submitter.value, false, true));
    form.requestSubmit();
  });
}

form?.addEventListener("formdata", ({ formData }) => {
  const given = [...formData].filter(([name, value]) => value && `${name}=${value}` !== "sort=newest");
  for (const name of new Set(formData.keys())) formData.delete(name);
  for (const [name, value] of given) formData.append(name, value);
});
form?.elements.sort?.addEventListener("change", () => form.requestSubmit());
if (dialog) offerOlderJobs(form.elements.job_id, dialog.querySelector("input"));
