// How a page names what it refers to: by a link with a name that a person knows, never by a bare id.
// What the key may not open is named without a link.
import { url } from "./api.js";
import { isConfined, readIfVisible, rowLink } from "./console-kit.js";
import { mayOpen } from "./console-sections.js";
import { namesOf, readStores } from "./console-stores.js";
import { h } from "./dom.js";
import { t } from "./words.js";

/** @typedef {import("./api.js").Schemas["ScopeView"]} Store */

/**
 * @param {string} href
 * @param {string} name
 */
export const pageLink = (href, name) => (mayOpen(href) ? h("a", { href }, name) : name);

/**
 * Like pageLink, for a link that its whole row follows.
 * @param {string} href
 * @param {string} name
 */
export const pageRowLink = (href, name) => (mayOpen(href) ? rowLink(href, name) : h("b", {}, name));

/**
 * @param {Store[]} stores
 * @param {string} id
 */
export const storeLink = (stores, id) => (stores.some((store) => store.id === id) ? pageLink(url`#stores/${id}`, namesOf(stores)(id)) : namesOf(stores)(id));

/** Reads the stores, and returns what links to one. */
export const readStoreLinks = () => readStores().then((stores) => (/** @type {string} */ id) => storeLink(stores, id));

export const memberLink = (/** @type {string} */ id) => id && pageLink(url`#deductions?memberId=${id}`, id);

export const deductionLink = (/** @type {string} */ ref) => pageLink(url`#deductions?ref=${ref}`, invoiceOf(ref) ? t("For an invoice", "Untuk tagihan") : ownReference(ref) ?? t("From the console", "Dari konsol"));

/** An account's id is the merchant's own name for the customer. */
export const accountLink = (/** @type {string | null | undefined} */ id) => id && pageLink(url`#accounts/${id}`, id);

export const topUpLink = (/** @type {string | null} */ id) => id && pageLink(url`#topups/${id}`, t("A top-up", "Isi saldo"));

/** The page and the words for each prefix of an id. */
const kinds = new Map([
  ["inv", ["invoices", t("See the invoice", "Lihat tagihan")]],
  ["pay", ["payments", t("See the payment", "Lihat pembayaran")]],
  ["txn", ["transactions", t("See the transaction", "Lihat mutasi")]],
  ["rfd", ["refunds", t("See the refund", "Lihat pengembalian")]],
  ["ord", ["orders", t("See the order", "Lihat pesanan")]],
]);

/**
 * A link to the object with an id, if it has a page that the key may open.
 * @param {string | null | undefined} id
 * @param {string | null} [label] such as its amount or its name
 */
export function linkTo(id, label) {
  const kind = id && kinds.get(id.split("_")[0]);
  return kind && mayOpen(`#${kind[0]}`) ? h("a", { href: url`#${kind[0]}/${invoiceOf(id) ?? id}` }, label ?? kind[1]) : label;
}

/** Reads whether the key may open an invoice, which can belong to another store than its QRIS was paid to, and links to it if so. */
export async function readInvoiceLink(/** @type {string | null | undefined} */ id) {
  const isOthers = id && isConfined() && !(await readIfVisible(url`/api/invoices/${id}`));
  return isOthers ? t("Another store's", "Milik toko lain") : linkTo(id);
}

/** The invoice of a tender's id, which names its hold or its deduction. */
export const invoiceOf = (/** @type {string} */ id) => /^(inv_[0-9a-z]{26})_\d+$/.exec(id)?.[1];

/** A reference that a person chose, or null for one that a page made up. */
export const ownReference = (/** @type {string | null | undefined} */ reference) => (reference && !/^web-[0-9a-z]{8,13}$/.test(reference) ? reference : null);
