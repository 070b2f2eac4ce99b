// Tells a shortcut from a key that is meant for a field, a dialog or the browser.

export function isShortcut(event, { withControl = false } = {}) {
  if (document.querySelector("dialog[open]")) return false;
  if (event.target.matches("input:not(.tick), select, textarea")) return false;
  return !event.altKey && (event.ctrlKey || event.metaKey) === withControl;
}
