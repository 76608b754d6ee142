// Zooms the process diagram, keeps the trip's place in view, and opens a phase that is clicked. The
// viewport is an ordinary scrolling box, so the browser itself pans it by arrow key, wheel and finger.

const STEP = 1.25;
const CLOSEST = 2;
const USUAL = 1; // at which the smallest text has 11 px
const DRAG_FROM_PX = 4;

function enhance(section) {
  const viewport = section.querySelector(".viewport");
  const drawing = section.querySelector("#drawing");
  const picture = () => drawing.querySelector("svg");
  let zoom, shownPlace;

  // The viewport grows with the picture, so the room that counts is its greatest height.
  function whole() {
    const { width, height } = picture().viewBox.baseVal;
    const room = parseFloat(getComputedStyle(viewport).maxHeight) - 2 * viewport.clientTop;
    return Math.min(viewport.clientWidth / width, Math.floor(room) / height);
  }

  function zoomTo(wanted, around = centreOf(viewport)) {
    const before = picture().getBoundingClientRect();
    zoom = Math.min(CLOSEST, Math.max(Math.min(whole(), USUAL), wanted));
    viewport.style.setProperty("--width", `${zoom * picture().viewBox.baseVal.width}px`);
    const after = picture().getBoundingClientRect();
    const growth = after.width / before.width;
    viewport.scrollBy(
      after.left + (around.x - before.left) * growth - around.x,
      after.top + (around.y - before.top) * growth - around.y,
    );
  }

  function place() {
    const marked = [".task.stuck", ".task.current", "[data-state].stuck", "[data-state].current"];
    const selectors = [...marked, `[data-state="${CSS.escape(drawing.dataset.place)}"]`];
    return selectors.map((selector) => drawing.querySelector(selector)).find(Boolean);
  }

  function goToPlace(behavior) {
    const target = place();
    shownPlace = target?.id;
    if (!target) return;
    const [there, here] = [centreOf(target), centreOf(viewport)];
    viewport.scrollBy({ left: there.x - here.x, top: there.y - here.y, behavior });
  }

  const commands = {
    "+": () => zoomTo(zoom * STEP),
    "=": () => zoomTo(zoom * STEP),
    "-": () => zoomTo(zoom / STEP),
    0: () => zoomTo(0),
    ".": () => {
      zoomTo(Math.max(zoom, USUAL));
      goToPlace("instant");
    },
  };
  for (const button of section.querySelectorAll("[data-key]")) {
    button.addEventListener("click", commands[button.dataset.key]);
  }
  viewport.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) commands[event.key]?.();
  });
  onPinch(viewport, (factor, around) => zoomTo(zoom * factor, around));
  panByMouse(viewport);
  if (picture().classList.contains("overview")) openPhasesByClick(section, viewport);
  document.addEventListener("news", () => {
    const calm = matchMedia("(prefers-reduced-motion)").matches;
    const hasMoved = place()?.id !== shownPlace && drawing.querySelector(".current, .stuck");
    if (hasMoved) goToPlace(calm ? "instant" : "smooth");
  });

  section.querySelector(".zoom").hidden = false;
  zoomTo(USUAL);
  goToPlace("instant");
}

// By way of the links above the picture, which are also how a keyboard gets there.
function openPhasesByClick(section, viewport) {
  const links = [...section.querySelectorAll(".levels [data-phase]")];
  viewport.classList.add("opens-phases");
  viewport.addEventListener("click", ({ target, clientX, clientY }) => {
    if (!target.closest("svg")) return; // as at the end of a drag
    // Badges and arrows belong to no phase, so look at what lies under them too.
    const hit = document.elementsFromPoint(clientX, clientY).map((each) => each.closest("[data-phase]"));
    const phase = hit.find(Boolean)?.dataset.phase;
    links.find((link) => link.dataset.phase === phase)?.click();
  });
}

function centreOf(element) {
  const box = element.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

function onPinch(element, pinched) {
  const spanOf = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  let span;
  element.addEventListener("touchstart", ({ touches }) => {
    if (touches.length === 2) span = spanOf(touches);
  }, { passive: true });
  element.addEventListener("touchmove", (event) => {
    if (event.touches.length !== 2 || !span) return;
    if (event.cancelable) event.preventDefault();
    const [a, b] = event.touches;
    pinched(spanOf([a, b]) / span, { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 });
    span = spanOf([a, b]);
  }, { passive: false });
  // A pinch on a touchpad arrives as the wheel with Ctrl held.
  element.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    pinched(Math.exp(-event.deltaY / 300), { x: event.clientX, y: event.clientY });
  }, { passive: false });
}

function panByMouse(viewport) {
  const paper = viewport.firstElementChild;
  let grip;
  paper.addEventListener("pointerdown", (event) => {
    grip = event.pointerType === "mouse" ? event : undefined;
  });
  paper.addEventListener("pointermove", (event) => {
    if (!grip || event.buttons !== 1) return;
    // Only once it moves, since a captured pointer's click would not reach the phase under it.
    const moved = Math.hypot(event.clientX - grip.clientX, event.clientY - grip.clientY);
    if (moved > DRAG_FROM_PX) paper.setPointerCapture(event.pointerId);
    if (paper.hasPointerCapture(event.pointerId)) viewport.scrollBy(-event.movementX, -event.movementY);
  });
}

document.querySelectorAll(".diagram").forEach(enhance);
