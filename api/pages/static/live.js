// Keeps a page up to date. It asks for the page at the body's data-news, which the server answers
// once there is something new, and patches each region marked data-live in place. Nodes that stay
// keep their focus, scroll position and open state.

const AFTER_NEWS_MS = 100;
const AFTER_SILENCE_MS = 1000;
const AFTER_FAILURE_MS = 3000;

// Fields marked data-keep, by id. One that leaves the page comes back with what was typed into it.
const kept = new Map();

const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
const next = (type) => new Promise((wake) => document.addEventListener(type, wake, { once: true }));
const idOf = (node) => node.getAttribute?.("id") ?? null;
const isSame = (one, other) => one.nodeName === other.nodeName && idOf(one) === idOf(other);

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (old.hasAttribute("data-keep")) {
    adopt(old, fresh);
  } else {
    patchAttributes(old, fresh);
    patchChildren(old, fresh);
  }
}

// Which form sends a field depends on the forms that the page now has.
function adopt(field, fresh) {
  const owner = fresh.querySelector("[form]")?.getAttribute("form");
  for (const control of field.querySelectorAll("[name]")) {
    if (owner) control.setAttribute("form", owner);
    else control.removeAttribute("form");
  }
  return field;
}

function patchAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

function patchChildren(old, fresh) {
  const unused = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const index = unused.findIndex((candidate) => isSame(candidate, child));
    if (index < 0) return withKeptFields(child);
    const [match] = unused.splice(index, 1);
    patch(match, child);
    return match;
  });
  unused.forEach((node) => node.remove());
  // Moving an element would blur it or reload its frame, so text makes way for elements.
  let place = old.firstChild;
  for (const child of children) {
    if (child.parentNode === old && child.nodeType === Node.ELEMENT_NODE) {
      while (place !== child && place.nodeType !== Node.ELEMENT_NODE) place = place.nextSibling;
    }
    if (child === place) place = place.nextSibling;
    else old.insertBefore(child, place);
  }
}

function withKeptFields(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node;
  if (node.hasAttribute("data-keep")) return adopt(kept.get(idOf(node)) ?? node, node);
  for (const child of [...node.children]) {
    const own = withKeptFields(child);
    if (own !== child) child.replaceWith(own);
  }
  return node;
}

function show(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const field of document.querySelectorAll("[data-keep]")) kept.set(idOf(field), field);
  for (const region of page.querySelectorAll("[data-live]")) {
    patch(document.getElementById(region.id), region);
  }
  document.title = page.title;
  document.dispatchEvent(new Event("news"));
  return page.body.dataset.news;
}

async function follow(address) {
  const warning = document.getElementById("not-live");
  const pause = 1000 * (document.querySelector("[data-pause]")?.dataset.pause ?? 0);
  // A browser has few connections to a host, so a tab that is out of sight gives its own up.
  let asking, failures = 0;
  document.addEventListener("visibilitychange", () => document.hidden && asking?.abort());
  while (address) {
    await sleep(pause || AFTER_NEWS_MS);
    while (document.hidden) await next("visibilitychange");
    asking = new AbortController();
    try {
      const response = await fetch(address, { signal: asking.signal });
      if (!response.ok) throw new Error(response.statusText);
      if (response.status === 204) await sleep(AFTER_SILENCE_MS);
      else address = show(await response.text());
      failures = 0;
    } catch {
      if (!asking.signal.aborted) failures += 1;
    }
    warning.hidden = failures < 2; // leaving the page fails one request too
    if (failures) await sleep(AFTER_FAILURE_MS);
  }
}

// Travellers who have left the page go along with the next form, for the server to hand back.
document.addEventListener("formdata", ({ formData }) => {
  for (const field of kept.values()) {
    for (const { name, value } of field.querySelectorAll('[name^="travellers."], [name="phone"]')) {
      if (!field.isConnected) formData.set(name, value);
    }
  }
});

follow(document.body.dataset.news);
