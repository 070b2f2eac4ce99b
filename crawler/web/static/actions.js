// Buttons that ask something of the server.

import { showMore } from "./lists.js";
import { say, whileBusy } from "./messages.js";
import { openNewJob } from "./new-job.js";
import { openJob, post, submitJob } from "./requests.js";

async function send(button) {
  const asked = { ...button.dataset };
  await post(asked.post, asked.body);
  say(asked.done);
  document.dispatchEvent(new Event("stale"));
}

const ACTIONS = {
  "[data-new-job]": openNewJob,
  "[data-post]": send,
  "[data-submit]": async ({ dataset }) => openJob(await submitJob(JSON.parse(dataset.submit))),
  "[data-more]": showMore,
};

document.addEventListener("click", (event) => {
  event.target.closest("[data-close]")?.closest("dialog").close();
  for (const [selector, action] of Object.entries(ACTIONS)) {
    const control = event.target.closest(selector);
    if (!control) continue;
    event.preventDefault();
    // The second half of a double click may land on the button that undoes the first.
    if (event.detail < 2 || control.matches("a")) whileBusy(control, action);
  }
});
