// What counts as a URL. A test keeps this in step with `looks_like_url` in crawler/util/urls.py.

const SCHEME = /^(?:[a-z][a-z0-9+.-]*:\/\/|https?(?::[/\\]|;?\/\/))/i;
const LETTER = String.raw`\p{L}\p{N}_`;
const FILE_ENDING = "[jt]sx?|css|html?|php|txt|csv|json|xml|rss|exe|avi|mkv|mov|webm";
const DOMAIN = `(?!(?:${FILE_ENDING})(?![${LETTER}.-]))(?:[a-z]{2,}|xn--[${LETTER}-]+)`;
const HOST = String.raw`(?:[${LETTER}-]+\.)+${DOMAIN}|\d{1,3}(?:\.\d{1,3}){3}|localhost(?=:)`;
const WITHOUT_SCHEME = new RegExp(
  String.raw`^(?://)?(?:${HOST})(?<port>:\d+)?(?<rest>/\S*|\?\S+=\S*)?$`,
  "iu",
);

export function looksLikeUrl(line) {
  const text = line
    .trim()
    .replace(/^[\u200b\u200e\u200f\ufeff]+|[\u200b\u200e\u200f\ufeff]+$/g, "")
    .replace(/^<(.*)>$/, "$1");
  if (SCHEME.test(text)) return true;
  const found = WITHOUT_SCHEME.exec(text.slice(0, 4096))?.groups;
  return Boolean(found && (found.rest || found.port || /^www\./i.test(text)));
}
