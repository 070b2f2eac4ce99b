// Tells how something that the user asked for has gone.

const MESSAGE_MS = 6000;
const message = document.getElementById("message");
let messageTimer;

export function say(text) {
  message.textContent = text;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (message.textContent = ""), MESSAGE_MS);
}

// Marked busy and not disabled, since a disabled control loses the focus.
export async function whileBusy(control, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await work(control);
  } catch (error) {
    say(error.message);
  } finally {
    control.ariaBusy = null;
  }
}

export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
