// A drawing opens at its subject, can be dragged, and lights the arrows of the box under the pointer.

/** A press that moves less than this is a click. */
const DRAG_PIXELS = 4;

/** @param {HTMLElement} canvas */
function showSubject(canvas) {
  const subject = (canvas.querySelector(".current") ?? canvas.querySelector(".node"))?.getBoundingClientRect();
  if (!subject) return;
  const frame = canvas.getBoundingClientRect();
  const toMiddle = (/** @type {number} */ size, /** @type {number} */ room) => Math.max(16, (room - size) / 2);
  canvas.scrollBy(
    subject.x - frame.x - toMiddle(subject.width, frame.width),
    subject.y - frame.y - toMiddle(subject.height, frame.height),
  );
}

/**
 * @param {HTMLElement} canvas
 * @param {EventTarget | null} target
 */
function lightArrows(canvas, target) {
  const node = target instanceof Element ? target.closest(".node")?.getAttribute("data-node") : null;
  canvas.querySelectorAll(".lit").forEach((arrow) => arrow.classList.remove("lit"));
  canvas.querySelectorAll(`[data-from="${node}"], [data-to="${node}"]`).forEach((arrow) => arrow.classList.add("lit"));
}

/** @param {HTMLElement} canvas */
function panByDragging(canvas) {
  let dragged = 0;
  canvas.addEventListener("pointerdown", () => (dragged = 0));
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || event.buttons !== 1 || event.target === canvas) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    canvas.scrollBy(-event.movementX, -event.movementY);
  });
  canvas.addEventListener("click", (event) => event.detail > 0 && dragged > DRAG_PIXELS && event.preventDefault());
  canvas.addEventListener("dragstart", (event) => event.preventDefault());
}

const canvas = /** @type {HTMLElement | null} */ (document.querySelector(".canvas"));
if (canvas) {
  showSubject(canvas);
  panByDragging(canvas);
  document.querySelector(".fit")?.addEventListener("change", () => showSubject(canvas));
  for (const type of ["pointerover", "focusin"]) canvas.addEventListener(type, ({ target }) => lightArrows(canvas, target));
  // The arrow keys scroll the drawing, and do not leave it for a list.
  canvas.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
}
