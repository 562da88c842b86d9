// Drawing a part of a page again without taking anything from the person who is using it.
import { fill, h } from "./dom.js";

/** @import {Child} from "./dom.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/** @param {Element} part */
export const controlsOf = (part) => /** @type {Control[]} */ (Array.from(part.querySelectorAll("input, select, textarea")));

/** @returns {control is HTMLInputElement} */
const isTick = (/** @type {Control} */ control) => control.type === "checkbox" || control.type === "radio";

/**
 * Whether a control holds something other than what it was drawn with.
 * @param {Control} control
 */
export function isEdited(control) {
  if (control instanceof HTMLSelectElement) return control.selectedIndex !== Math.max(0, Array.from(control.options).findIndex((option) => option.defaultSelected));
  return isTick(control) ? control.checked !== control.defaultChecked : control.value !== control.defaultValue || control.validity.badInput;
}

/**
 * Gives a control the value that another holds, as if it had been drawn with that.
 * @param {Control} control
 * @param {Control} from
 */
export function rebase(control, from) {
  const { value } = from;
  if (control instanceof HTMLSelectElement) {
    if (control !== from) fill(control, Array.from(from.children));
    for (const option of control.options) option.selected = option.defaultSelected = option.value === value;
  } else if (isTick(control) && isTick(from)) {
    control.checked = control.defaultChecked = from.checked;
  } else if (control.type !== "file") {
    control.defaultValue = value;
    if (control.value !== value) control.value = value;
  }
}

/**
 * Makes one whole of a form and what it draws beside itself, such as its results, so that a redraw keeps both.
 * @param {Child[]} children
 */
export const together = (...children) => h("div", { class: "stack", "data-together": true }, ...children);

/**
 * The element that stayed in the page in place of a new one, and so takes that one's redraws.
 * @type {WeakMap<Node, Element>}
 */
const standIns = new WeakMap();

const WHOLES = "form, [data-together]";
const isInUse = (/** @type {Control} */ control) => isEdited(control) || control === document.activeElement;
const fieldsOf = (/** @type {Element} */ whole) => [whole.localName, ...controlsOf(whole).map((control) => control.name)].join();

/**
 * Like fill, but a form that is in use stays in the page untouched, with its text and its caret, and only its
 * other fields are renewed. What was unfolded stays so, and the focus stays on the control with the same words.
 * @param {Element} drawnIn
 * @param {Child[]} children
 */
export function redraw(drawnIn, ...children) {
  const element = standIns.get(drawnIn) ?? drawnIn;
  const fresh = h("div", {}, ...children);
  const unfolded = Array.from(element.querySelectorAll("details[open]"), foldName);
  for (const fold of fresh.querySelectorAll("details")) if (unfolded.includes(foldName(fold))) fold.open = true;

  /** @type {Map<Node, Element>} */
  const kept = new Map();
  const successors = Array.from(fresh.querySelectorAll(WHOLES));
  for (const whole of element.querySelectorAll(WHOLES)) {
    const successor = successors.find((one) => !kept.has(one) && fieldsOf(one) === fieldsOf(whole));
    if (successor && controlsOf(whole).some(isInUse)) keep(kept, whole, successor, element);
  }
  kept.forEach((old, successor) => standIns.set(successor, old));
  keepingFocus(() => graft(element, fresh, kept));
}

/** A summary may hold a count, which is no part of its name. */
const foldName = (/** @type {Element} */ fold) => fold.querySelector("summary")?.textContent?.replace(/[\d.]/g, "");

/**
 * Notes that a whole stands in for its successor, and each element around it for the one around that:
 * an element that leaves the page even for a moment loses its caret.
 * @param {Map<Node, Element>} kept
 * @param {Element} whole
 * @param {Element} successor
 * @param {Element} root
 */
function keep(kept, whole, successor, root) {
  const renewed = controlsOf(successor);
  controlsOf(whole).forEach((control, i) => isInUse(control) || rebase(control, renewed[i]));
  kept.set(successor, whole);
  let [old, next] = [whole.parentElement, successor.parentElement];
  while (old && old !== root && next?.parentElement && next.localName === old.localName && !kept.has(next)) {
    if (Array.from(kept.values()).includes(old)) return;
    kept.set(next, old);
    [old, next] = [old.parentElement, next.parentElement];
  }
}

/**
 * Gives an element the children of another, but for those that are kept, which it moves only if it must.
 * @param {Element} element
 * @param {Element} fresh
 * @param {Map<Node, Element>} kept
 */
function graft(element, fresh, kept) {
  const wanted = Array.from(fresh.childNodes, (child) => {
    const old = kept.get(child);
    const placed = old ?? child;
    if (child instanceof Element && placed instanceof Element && !old?.matches(WHOLES) && Array.from(kept.keys()).some((one) => child.contains(one))) {
      placed.className = child.className;
      graft(placed, child, kept);
    }
    return placed;
  });
  for (const child of Array.from(element.childNodes)) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, i) => element.childNodes[i] === child || element.insertBefore(child, element.childNodes[i] ?? null));
}

/**
 * What tells a control from others: its words, and the start of its row.
 * @param {Element} control
 */
function identityOf(control) {
  const row = control.closest("tr, li");
  const link = (row ?? control).querySelector("a") ?? control;
  return [control.getAttribute("name"), control.getAttribute("aria-label"), control.textContent, link.getAttribute("href"), row?.firstChild?.textContent].join();
}

/**
 * Changes the page, and gives the focus back to the same control, or else to the page's title.
 * @param {() => unknown} change
 */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const identity = focused && identityOf(focused);
  change();
  if (!focused || focused === document.activeElement || document.activeElement !== document.body) return;
  const alike = focused.isConnected ? [focused] : Array.from(document.querySelectorAll(`main ${focused.localName}`)).filter((one) => identityOf(one) === identity);
  const next = alike.length === 1 ? alike[0] : document.querySelector("h1");
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}
