// Keeps an invoice's page up to date. The server draws every stage, so the page is loaded again when the bill changes.
import { offerBalance } from "./bill-balance.js";
import { ask, follow, part, returnToStoreShortly, setDeadline, startPayable } from "./buyer.js";

/** @typedef {import("./api.js").Schemas["Bill"]} Bill */

const page = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {Bill} */
const shown = JSON.parse(part("shown")?.textContent ?? "");
/** While the buyer's own request is under way, loading the page again would cut it short. */
let acting = false;

/** @param {Bill} bill */
const stateOf = (bill) => JSON.stringify(bill, (name, value) => (["now", "items", "description"].includes(name) ? undefined : value));

/** Unlike a reload, it never repeats the form's POST. */
const loadAgain = () => location.replace(page.dataset.address ?? "");

/**
 * @param {boolean} cameBack
 * @returns {Promise<true | "slower">}
 */
async function readStatus(cameBack) {
  if (cameBack && shown.payment?.status === "PENDING") await ask("POST", `/pay/${shown.payment.id}/refresh`);
  const asked = Date.now();
  /** @type {Bill} */
  const bill = await ask("GET", `/i/${shown.id}/status`);
  if (bill.payment) setDeadline(bill.payment, asked);
  if (!acting && stateOf(bill) !== stateOf(shown)) loadAgain();
  return "waits" in page.dataset || "slower";
}

/** @param {() => Promise<void>} request */
async function act(request) {
  acting = true;
  await request().finally(() => (acting = false));
  loadAgain();
}

startPayable(() => {
  part("payable")?.remove();
  part("time-up")?.removeAttribute("hidden");
});
addEventListener("submit", () => (acting = true));
addEventListener("pageshow", () => (acting = false)); // Back may bring the page as it was left
if (shown.status === "PAID") returnToStoreShortly();
else follow(readStatus);
offerBalance(shown, act);
