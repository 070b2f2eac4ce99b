// Buttons that ask something of the server, and lists that filter and grow.

import { say, whileBusy } from "./messages.js";
import { openNewJob } from "./new-job.js";
import { getPage, openJob, post } from "./requests.js";

async function send(button) {
  const asked = { ...button.dataset };
  const answer = await post(asked.post, asked.body);
  if ("openJob" in asked) return openJob(answer);
  say(asked.done);
  document.dispatchEvent(new Event("stale"));
}

async function showMore(link) {
  const page = await getPage(link.href);
  const items = [...(page.querySelector("[data-items]")?.children ?? [])];
  document.querySelector("[data-items]").append(...items);
  (items[0]?.querySelector("a") ?? items[0])?.focus({ preventScroll: true });
  const following = page.querySelector("[data-more]");
  if (following) link.href = following.getAttribute("href");
  else link.remove();
}

const ACTIONS = { "[data-new-job]": openNewJob, "[data-post]": send, "[data-more]": showMore };

document.addEventListener("click", (event) => {
  for (const [selector, action] of Object.entries(ACTIONS)) {
    const control = event.target.closest(selector);
    if (!control) continue;
    event.preventDefault();
    whileBusy(control, action);
  }
});

document.querySelector("[data-filters]")?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
