// The money that came in and paid for nothing.
import { call, url } from "./api.js";
import { live, muted, rowLink, rows, stateBadge, tabs, when } from "./console-kit.js";
import { readStoreNames } from "./console-stores.js";
import { h } from "./dom.js";
import { notice } from "./ui.js";
import { rupiah, t } from "./words.js";

/** @import {Page, Schemas} from "./api.js" */
/** @import {States, View} from "./console-kit.js" */
/** @typedef {Schemas["TransactionView"]} Transaction */

/** @type {States} */
export const outcomes = {
  settled: ["good", t("Settled", "Sudah cocok")],
  late: ["warn", t("Late", "Terlambat")],
  duplicate: ["warn", t("Paid twice", "Bayar ganda")],
  unmatched: ["warn", t("Unmatched", "Belum cocok")],
  refunded: ["bad", t("Refunded", "Dikembalikan")],
  sale: ["good", t("Counter sale", "Penjualan di kasir")],
  reversed: ["bad", t("Reversed", "Dibatalkan penyedia")],
  dismissed: ["", t("Dismissed", "Ditutup")],
  ignored: ["", t("Ignored", "Diabaikan")],
};

export const undecided = ["late", "duplicate", "unmatched"];

export const inboxTabs = () => tabs([["#inbox", t("To decide", "Perlu diputuskan")], ["#transactions", t("All transactions", "Semua mutasi")]]);

/**
 * @param {string} section
 * @param {(id: string) => string} storeName
 * @returns {import("./ui.js").Column<Transaction>[]}
 */
export const transactionColumns = (section, storeName) => [
  { label: t("Amount", "Nominal"), cell: (row) => rowLink(url`#${section}/${row.id}`, rupiah(row.amount)) },
  { label: "Status", cell: (row) => stateBadge(outcomes, row.outcome) },
  { label: t("Store", "Toko"), cell: (row) => storeName(row.scopeId) },
  { label: t("Paid with", "Dibayar lewat"), cell: (row) => row.issuer },
  { label: t("Time", "Waktu"), cell: (row) => when(row.time) },
];

/** @type {(path: string) => Promise<Page<Transaction>>} */
const readPage = (path) => call("GET", path);

/** The newest rows of each kind that waits for a person, and whether there are more. */
export async function readInbox() {
  const pages = await Promise.all(undecided.map((outcome) => readPage(url`/api/transactions?outcome=${outcome}`)));
  const items = pages.flatMap((page) => page.items).sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
  return { items, more: pages.some((page) => page.nextCursor) };
}

/** @param {View} view */
export default async function inbox(view) {
  const storeName = await readStoreNames();
  return [inboxTabs(), await live(view, {
    everyMs: 15_000,
    read: readInbox,
    draw: ({ items, more }) => h("section", { class: "card" },
      items.length > 0 && muted(t("This money came in and paid for nothing. Open a row to match it to a payment, or to dismiss it.", "Dana ini sudah masuk, tetapi belum melunasi apa pun. Buka barisnya untuk mencocokkannya dengan pembayaran, atau menutupnya.")),
      rows(transactionColumns("inbox", storeName), items, t("Nothing to decide. Money that comes late, twice or with the wrong amount will wait here.", "Tidak ada yang perlu diputuskan. Dana yang terlambat, ganda, atau salah nominal akan menunggu di sini.")),
      more && notice("", t("Older rows appear as these are decided. “All transactions” lists them now.", "Baris yang lebih lama muncul setelah ini diputuskan. Semuanya ada di “Semua mutasi”.")),
    ),
  })];
}
