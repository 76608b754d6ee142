// Gives a form the browser's date, for words like "tomorrow", and ignores a double click.
// A button that skips the booking form's checks still gets those of the fields beside it.

const DOUBLE_CLICK_MS = 1500;
const sentAt = new WeakMap();

function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  const beside = event.submitter?.formNoValidate ? event.submitter.closest("form") : null;
  const unfinished = beside?.querySelector(":is(input, select, textarea):invalid");
  if (unfinished) {
    unfinished.reportValidity();
    return event.preventDefault();
  }
  if (event.timeStamp - sentAt.get(form) < DOUBLE_CLICK_MS) return event.preventDefault();
  sentAt.set(form, event.timeStamp);
  if (form.elements.today) form.elements.today.value = today();
});

// A browser cannot point at a field that is folded away.
document.addEventListener("invalid", (event) => {
  for (const part of document.querySelectorAll("details")) part.open ||= part.contains(event.target);
}, true);

// Enter presses the button beside a field, and not that of the form which carries it.
document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || event.isComposing || !field.matches("input[form]")) return;
  const beside = field.closest("form");
  if (beside === field.form) return;
  event.preventDefault();
  beside.querySelector("button").click();
});
