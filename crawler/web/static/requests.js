// Talks to the server. Whatever goes wrong is thrown as an error that can be shown as it is.

export const UNREACHABLE = "The server does not answer. Check that framecrawl is still running.";

export function parse(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

export function refusal(status, body) {
  if (status === 401) return new Error("You are signed out. Reload the page to sign in.");
  try {
    return new Error(JSON.parse(body).message);
  } catch {
    const said = parse(body).getElementById("problem")?.textContent;
    return new Error(said ?? `The server answered with status ${status}. Try again.`);
  }
}

async function request(url, options) {
  let response, body;
  try {
    response = await fetch(url, options);
    body = await response.text();
  } catch {
    throw new Error(UNREACHABLE);
  }
  if (new URL(response.url).pathname === "/sign-in") throw refusal(401);
  if (!response.ok) throw refusal(response.status, body);
  return body;
}

export async function getPage(url) {
  const options = { headers: { Accept: "text/html" }, signal: AbortSignal.timeout(30_000) };
  return parse(await request(url, options));
}

export async function getJson(url) {
  return JSON.parse(await request(url));
}

export async function post(url, body, method = "POST") {
  const headers = typeof body === "string" ? { "Content-Type": "application/json" } : {};
  return JSON.parse(await request(url, { method, headers, body }));
}

const unanswered = new Map();

// Names what it creates, and keeps the name until a reply comes. So if a reply is lost, sending
// the same again creates nothing more.
export async function postOnce(url, fields, { idField, prefix }) {
  const asked = JSON.stringify([url, fields]);
  if (!unanswered.has(asked)) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(6))];
    unanswered.set(asked, `${prefix}-${bytes.map((n) => n.toString(16).padStart(2, "0")).join("")}`);
  }
  const answer = await post(url, JSON.stringify({ ...fields, [idField]: unanswered.get(asked) }));
  unanswered.delete(asked);
  return answer;
}

export function submitJob(fields) {
  const prefix = fields.job_type === "extract" ? "extract" : "crawl";
  return postOnce("/api/jobs", fields, { idField: "job_id", prefix });
}

// Not `fetch`, which cannot tell how far an upload has come.
export function upload(file, { onProgress, signal }) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", `/api/uploads?${new URLSearchParams({ name: file.name })}`);
    sending.setRequestHeader("Content-Type", "application/octet-stream");
    sending.upload.onprogress = (event) => onProgress(event.loaded / (event.total || 1));
    sending.onload = () => {
      if (sending.status < 300) resolve(JSON.parse(sending.responseText));
      else reject(refusal(sending.status, sending.responseText));
    };
    sending.onerror = () => reject(new Error(UNREACHABLE));
    sending.onabort = () => reject(new Error("The upload was cancelled."));
    signal.addEventListener("abort", () => sending.abort());
    sending.send(file);
  });
}

export function openJob({ job_id }) {
  location.assign(`/jobs/${encodeURIComponent(job_id)}`);
}
