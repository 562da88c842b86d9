// Keeps the buyer's page up to date. Only the server decides that a payment is paid or expired.
import { poll, timeLimit } from "./poll.js";

const RETURN_AFTER_MS = 3000;

const page = /** @type {HTMLElement} */ (document.querySelector("main"));
const part = (/** @type {string} */ id) => document.getElementById(id);
const isLive = (/** @type {string} */ stage) => ["CREATING", "PENDING", "CHECKING"].includes(stage);

let stage = page.dataset.stage ?? "";
// The device's clock may be wrong, so it only measures the time since the server last said how much is left.
let deadline = Date.now() + Number(page.dataset.leftMs);

/** @param {string} next */
function show(next) {
  if (next === stage) return;
  if (next === "PENDING") return location.reload(); // the total and its QR have just been issued
  stage = page.dataset.stage = next;
  part("payable")?.remove();
  for (const ending of page.querySelectorAll(".ending")) ending.toggleAttribute("hidden", ending.id !== stage);
  offerTheWayBack();
}

function offerTheWayBack() {
  const back = /** @type {HTMLAnchorElement | null} */ (part("return"));
  back?.toggleAttribute("hidden", isLive(stage));
  if (back && stage === "PAID") setTimeout(() => location.replace(back.href), RETURN_AFTER_MS);
}

function countDown() {
  const countdown = part("countdown");
  if (!countdown) return;
  const seconds = Math.ceil((deadline - Date.now()) / 1000);
  if (seconds <= 0) return show("CHECKING");
  const units = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  countdown.textContent = units.slice(units[0] ? 0 : 1).map((unit) => String(unit).padStart(2, "0")).join(":");
  countdown.hidden = false;
  setTimeout(countDown, 250);
}

// A buyer who comes back has probably just paid, so the next read asks Lunas to look for the money at once.
let cameBack = /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0])?.type !== "navigate";
let lookingSince = Date.now();
document.addEventListener("visibilitychange", () => {
  cameBack = true;
  lookingSince = Date.now();
});

/** Every 2 s for a minute, and then ever less often, down to every 10 s after five minutes. */
const paceMs = () => Math.min(Math.max((Date.now() - lookingSince) / 30, 2000), 10_000);

async function readStatus() {
  const asked = Date.now();
  const [method, action] = cameBack ? ["POST", "refresh"] : ["GET", "status"];
  cameBack = false;
  const reply = await fetch(`/pay/${page.dataset.id}/${action}`, { method, signal: timeLimit(10_000) });
  if (!reply.ok) throw new Error(reply.statusText);
  const checkout = /** @type {import("./api.js").Schemas["Checkout"]} */ (await reply.json());
  deadline = asked + Date.parse(checkout.expiresAt) - Date.parse(checkout.now);
  if (checkout.paidAmount !== null && checkout.paidAmount !== checkout.totalAmount) {
    location.reload(); // for the amount that came
    return false;
  }
  const payable = checkout.qrUrl !== null && deadline > Date.now();
  show(checkout.status === "PENDING" && !payable ? "CHECKING" : checkout.status);
  return stage === "EXPIRED" ? "slower" : isLive(stage); // money that was paid in time may still show
}

const copy = part("copy");
if (copy && navigator.clipboard) {
  const label = copy.textContent;
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(page.dataset.total ?? "");
    copy.textContent = copy.dataset.done ?? "";
    setTimeout(() => (copy.textContent = label), 2000);
  });
}

offerTheWayBack(); // a phone may load the page anew when its owner comes back from paying
countDown();
if (isLive(stage) || stage === "EXPIRED") poll(readStatus, { everyMs: paceMs, onTrouble: (troubled) => part("offline")?.toggleAttribute("hidden", !troubled) });
