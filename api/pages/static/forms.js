// Gives a form the browser's date, for words like "tomorrow", and ignores a double click.

const DOUBLE_CLICK_MS = 1500;
const sentAt = new WeakMap();

function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.timeStamp - sentAt.get(form) < DOUBLE_CLICK_MS) return event.preventDefault();
  sentAt.set(form, event.timeStamp);
  if (form.elements.today) form.elements.today.value = today();
});
