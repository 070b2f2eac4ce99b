// The New job dialog: from its fields to a request.

import { getJson, getPage, openJob, submitJob, upload } from "./requests.js";
import { blameLine, readTargets } from "./targets.js";

let dialog;

export async function openNewJob() {
  dialog ??= prepare((await getPage("/new-job")).querySelector("dialog"));
  dialog.showModal();
}

function prepare(fetched) {
  document.body.append(fetched);
  const form = fetched.querySelector("form");
  const fields = form.elements;
  form.addEventListener("change", ({ target }) => {
    if (target === fields.upload) fields.video.value = "";
    if (target === fields.video) fields.upload.value = "";
    if (target.name === "job_type" && target.value === "extract") listVideos(form);
    showProblem(form, "");
    showWhatApplies(form);
  });
  form.querySelector("details").addEventListener("toggle", ({ target }) => {
    target.scrollIntoView({ block: "nearest" });
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!fields.start.ariaBusy) submit(form);
  });
  showWhatApplies(form);
  return fetched;
}

function showProblem(form, text) {
  form.querySelector(".problem").textContent = text;
}

function showWhatApplies(form) {
  const { crawling, extracting, indexing, job_type, kind } = form.elements;
  kind.value = form.querySelector(".option:has(:checked) strong").textContent;
  kind.className = `badge ${job_type.value}`;
  crawling.hidden = crawling.disabled = job_type.value === "extract";
  extracting.hidden = extracting.disabled = !crawling.hidden;
  indexing.hidden = job_type.value === "crawl";
  for (const box of form.querySelectorAll("[name=platforms]")) {
    document.getElementById(`needs-${box.value}`).hidden = !box.checked;
  }
}

async function listVideos(form) {
  const select = form.elements.video;
  if (select.value) return;
  select.replaceChildren(new Option("Loading…", ""));
  try {
    const held = await getJson("/api/videos?limit=100");
    // A user's file is known to be a video only once it has been decoded.
    const videos = held.videos.filter((video) => video.platform !== "local" || video.keyframe_count);
    const options = videos.map(({ title, platform, video_id }) => {
      const source = JSON.stringify({ platform, video_id });
      return new Option(`${title ?? video_id} · ${platform}`, source);
    });
    const prompt = videos.length ? "Choose a video…" : "Nothing has been crawled yet";
    select.replaceChildren(new Option(prompt, ""), ...options);
  } catch (error) {
    select.replaceChildren(new Option("The videos could not be listed", ""));
    showProblem(form, error.message);
  }
}

async function submit(form) {
  const { start, progress, job_type, collection } = form.elements;
  start.ariaBusy = "true";
  showProblem(form, "");
  try {
    const what = job_type.value === "extract" ? { source: await sourceOf(form) } : crawlOf(form);
    const request = { job_type: job_type.value, collection: collection.value.trim() || null, ...what };
    if (job_type.value !== "crawl") request.index = form.elements.index.checked;
    const job = await submitJob(request);
    dialog.close();
    openJob(job);
  } catch (error) {
    showProblem(form, blameLine(form.elements.targets, error.message));
  } finally {
    start.ariaBusy = null;
    progress.value = "";
  }
}

function crawlOf(form) {
  const values = new FormData(form);
  const { queries, urls } = readTargets(form.elements.targets);
  const platforms = queries.length ? values.getAll("platforms") : [];
  if (queries.length && !platforms.length) throw new Error("Choose a platform to search.");
  return {
    queries,
    platforms,
    urls,
    recency_days: Number(values.get("recency_days")) || null,
    num_videos: Number(values.get("num_videos")),
    ...(values.has("subtitles") && { subtitles: "original" }),
    ...(values.has("audio") && { audio: true }),
  };
}

async function sourceOf(form) {
  const { video, progress } = form.elements;
  if (video.value) return JSON.parse(video.value);
  const [file] = form.elements.upload.files;
  if (!file) throw new Error("Upload a video, or choose a crawled one.");
  const closing = new AbortController();
  dialog.addEventListener("close", () => closing.abort(), { once: true });
  const onProgress = (part) => (progress.value = `Uploading… ${Math.round(part * 100)}%`);
  const { upload_id } = await upload(file, { onProgress, signal: closing.signal });
  return { upload_id };
}
