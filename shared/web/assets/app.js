// The customer's page. It shows what the server says, and never works out a balance or an expiry itself.
import { call, session, url, withQuery } from "./api.js";
import { catalog } from "./app-catalog.js";
import { ledger, orderHistory, topUpHistory } from "./app-history.js";
import { orderCard } from "./app-order.js";
import { askTopUp, topUpCard } from "./app-topup.js";
import { fill, h, page } from "./dom.js";
import { isOpen } from "./payment.js";
import { button, loaded, notice } from "./ui.js";
import { rupiah, t } from "./words.js";

/** @import {Page, Schemas} from "./api.js" */
/**
 * What the parts of the page share.
 * @typedef {object} Wallet
 * @property {string} accountId
 * @property {AbortSignal} signal ends with the session
 * @property {() => void} changed reads the account and its lists again
 * @property {(order: Schemas["OrderView"]) => void} showOrder
 * @property {(topUp: Schemas["PaymentView"]) => void} showTopUp
 */

/** The token's subject. The server checks the token on every call. */
function accountOfToken() {
  try {
    const claims = (session.key() ?? "").split(".")[1].replaceAll("-", "+").replaceAll("_", "/");
    return String(JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(claims), (byte) => byte.charCodeAt(0)))).sub);
  } catch {
    return "";
  }
}

/** @param {Wallet} wallet */
async function balance(wallet) {
  /** @type {Schemas["AccountView"]} */
  const account = await call("GET", url`/api/accounts/${wallet.accountId}`);
  return [
    h("h1", {}, account.name || account.id),
    h("div", {}, h("p", { class: "muted" }, t("Available", "Saldo tersedia")), h("p", { class: "total" }, rupiah(account.available))),
    h("p", { class: "muted" }, `${t("Balance", "Total saldo")} ${rupiah(account.balance)} · ${t("Held", "Ditahan")} ${rupiah(account.held)}`),
    account.debt > 0 && h("p", { class: "notice warn" }, t(
      `You owe ${rupiah(account.debt)}, because a top-up went back after it was spent. Your next top-up pays this first.`,
      `Anda berutang ${rupiah(account.debt)} karena isi saldo dikembalikan setelah terpakai. Isi saldo berikutnya melunasinya lebih dulu.`)),
  ];
}

/** @param {[label: string, content: HTMLElement][]} sections */
function tabs(sections) {
  const choose = (/** @type {number} */ chosen) =>
    sections.forEach(([, content], i) => {
      content.hidden = i !== chosen;
      buttons[i].ariaPressed = String(i === chosen);
    });
  const buttons = sections.map(([label], i) => h("button", { type: "button", onclick: () => choose(i) }, label));
  choose(0);
  return h("section", { class: "card" }, h("div", { class: "tabs" }, buttons), sections.map(([, content]) => content));
}

/** @param {string} accountId @param {AbortSignal} signal */
function open(accountId, signal) {
  const cards = h("div", { class: "stack" });
  /** @param {string} id @param {() => HTMLElement} make @param {boolean} asked */
  function show(id, make, asked) {
    const card = document.getElementById(id) ?? cards.insertBefore(Object.assign(make(), { id, tabIndex: -1 }), cards.firstChild);
    if (asked) card.focus();
  }
  /** @type {Wallet} */
  const wallet = {
    accountId,
    signal,
    changed: () => parts.forEach((part) => part.reload()),
    showOrder: (order) => show(order.id, () => orderCard(wallet, order), true),
    showTopUp: (topUp) => show(topUp.id, () => topUpCard(wallet, topUp), true),
  };
  // Whatever is still open gets its card, wherever it was started.
  const stillOpen = loaded(async () => {
    const [orders, topUps] = await Promise.all([
      /** @type {Promise<Page<Schemas["OrderView"]>>} */ (call("GET", withQuery("/api/orders", { accountId, status: "waiting" }))),
      /** @type {Promise<Page<Schemas["PaymentView"]>>} */ (call("GET", withQuery("/api/topups", { accountId }))),
    ]);
    for (const order of orders.items.reverse()) show(order.id, () => orderCard(wallet, order), false);
    for (const topUp of topUps.items.reverse()) {
      if (isOpen(topUp)) show(topUp.id, () => topUpCard(wallet, topUp), false);
    }
    return null;
  });
  const [account, orders, topUps, entries] = [loaded(() => balance(wallet)), orderHistory(wallet), topUpHistory(wallet), ledger(wallet)];
  const parts = [account, stillOpen, orders, topUps, entries];
  account.element.ariaLive = "polite";
  document.addEventListener("visibilitychange", () => document.hidden || wallet.changed(), { signal });
  addEventListener("online", wallet.changed, { signal });

  fill(page, h("main", { class: "stack" },
    h("section", { class: "card" }, account.element, button(t("Top up", "Isi saldo"), () => askTopUp(wallet), { class: "primary" })),
    stillOpen.element,
    cards,
    tabs([
      [t("Numbers", "Nomor"), catalog(wallet)],
      [t("Orders", "Pesanan"), orders.element],
      [t("Top-ups", "Top-up"), topUps.element],
      [t("Ledger", "Mutasi"), entries.element],
    ]),
  ));
}

let visit = new AbortController();

function start() {
  visit.abort();
  visit = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const accountId = accountOfToken();
  if (accountId) return open(accountId, visit.signal);
  fill(page, h("main", {}, h("section", { class: "card" },
    h("h1", {}, t("Sign in from the store", "Masuk melalui toko")),
    notice("", t(
      "This page opens from a link that lasts an hour. Ask the store for a new one; your balance and your orders are safe.",
      "Halaman ini dibuka lewat tautan yang berlaku satu jam. Minta tautan baru dari toko; saldo dan pesanan Anda aman.",
    )),
  )));
}

document.title = t("My wallet", "Dompet saya");
addEventListener("signedout", () => {
  session.signOut();
  start();
});
addEventListener("hashchange", () => session.takeFromLink("token") && start());
session.takeFromLink("token");
start();
