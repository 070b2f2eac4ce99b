// Lists that grow with Show more, and that Back finds as they were left.

import { say } from "./messages.js";
import { getPage } from "./requests.js";

const LARGEST_PAGE = 1000;
const list = document.querySelector("[data-items]");
const firstPage = list?.children.length;

async function append(link, limit) {
  const url = new URL(link.href);
  if (limit) url.searchParams.set("limit", limit);
  const page = await getPage(url);
  const fetched = [...(page.querySelector("[data-items]")?.children ?? [])];
  const items = fetched.filter(({ id }) => !document.getElementById(id));
  list.append(...items);
  const following = page.querySelector("[data-more]");
  if (following) link.href = following.getAttribute("href");
  else link.remove();
  return items;
}

export async function showMore(link) {
  const [first] = await append(link);
  first?.querySelector("a").focus({ preventScroll: true });
  remember();
}

// The place is an item's, since others may have come or gone above it by the time of the return.
function remember() {
  if (list.ariaBusy || list.children.length <= firstPage) return;
  const anchor = [...list.children].find((item) => item.getBoundingClientRect().top >= 0);
  const top = anchor?.getBoundingClientRect().top;
  history.scrollRestoration = "manual";
  history.replaceState({ count: list.children.length, id: anchor?.id, top, scrollY }, "");
}

async function restore(place) {
  list.ariaBusy = "true";
  try {
    let link;
    while (list.children.length < place.count && (link = document.querySelector("[data-more]"))) {
      await append(link, Math.min(place.count - list.children.length, LARGEST_PAGE));
    }
    const anchor = document.getElementById(place.id);
    if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - place.top);
    else scrollTo(0, place.scrollY);
  } catch (error) {
    say(error.message);
  } finally {
    list.ariaBusy = null;
  }
}

if (list) {
  document.addEventListener("scrollend", remember);
  document.addEventListener("click", remember);
  if (history.state?.count) restore(history.state);
}
