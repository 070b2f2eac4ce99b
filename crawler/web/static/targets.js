// The box of queries and URLs. What is wrong in it is told by its line.

import { looksLikeUrl } from "./urls.js";

const LONGEST_QUOTE = 120;

function linesOf(box) {
  const lines = box.value.split("\n").map((text, index) => ({ text: text.trim(), index }));
  const { queries = [], urls = [] } = Object.groupBy(
    lines.filter(({ text }) => text),
    ({ text }) => (looksLikeUrl(text) ? "urls" : "queries"),
  );
  return { queries, urls };
}

// Selects the line, and returns a sentence about it.
function pointAt(box, { text, index }, complaint) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, index).reduce((sum, line) => sum + line.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start + lines[index].length);
  const quote = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
  return `Line ${index + 1}, “${quote}”: ${complaint}`;
}

function holdsSeveralUrls({ text }) {
  return text.split(/[,;]?\s+|[,;](?=https?:\/\/)/i).filter(looksLikeUrl).length > 1;
}

export function readTargets(box) {
  const { queries, urls } = linesOf(box);
  const crowded = [...urls, ...queries].find(holdsSeveralUrls);
  if (crowded) throw new Error(pointAt(box, crowded, "put each URL on a line of its own."));
  return { queries: queries.map(({ text }) => text), urls: urls.map(({ text }) => text) };
}

// The server names an entry by its place in the request, as in `urls.2`.
export function blameLine(box, message) {
  const [, list, place, complaint] = message.match(/^Invalid request field (urls|queries)\.(\d+): (.*)/) ?? [];
  const line = list && linesOf(box)[list][place];
  return line ? pointAt(box, line, complaint) : message;
}
