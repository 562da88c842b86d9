// The audit trail: who changed what.
import { call } from "./api.js";
import { when } from "./console-kit.js";
import { accountLink, linkTo, storeLink } from "./console-links.js";
import { choice, dayInputs, filteredList } from "./console-lists.js";
import { readStores } from "./console-stores.js";
import { h } from "./dom.js";
import { date, rupiah, t } from "./words.js";

/** @import {Page, Schemas} from "./api.js" */
/** @import {View} from "./console-kit.js" */
/** @typedef {Schemas["AuditEntry"]} Entry */

const actions = new Map([
  ["key.create", t("Made a key", "Membuat kunci")],
  ["key.revoke", t("Revoked a key", "Mencabut kunci")],
  ["store.create", t("Added a store", "Menambah toko")],
  ["store.update", t("Changed a store", "Mengubah toko")],
  ["store.archive", t("Archived a store", "Mengarsipkan toko")],
  ["settings.update", t("Changed the settings", "Mengubah pengaturan")],
  ["webhook.create", t("Added a webhook", "Menambah webhook")],
  ["webhook.enable", t("Enabled a webhook", "Mengaktifkan webhook")],
  ["webhook.delete", t("Deleted a webhook", "Menghapus webhook")],
  ["event.redeliver", t("Sent an event again", "Mengirim ulang peristiwa")],
  ["alert.create", t("Added an alert channel", "Menambah tujuan notifikasi")],
  ["alert.delete", t("Removed an alert channel", "Menghapus tujuan notifikasi")],
  ["books.update", t("Changed the account codes", "Mengubah kode akun")],
  ["books.close", t("Closed the books", "Menutup buku")],
  ["payout.create", t("Recorded a payout", "Mencatat pencairan")],
  ["payout.reverse", t("Undid a payout", "Membatalkan pencairan")],
  ["statement.import", t("Imported a statement's rows", "Mengimpor baris laporan")],
  ["transaction.resolve", t("Applied money to a payment", "Melunasi pembayaran dengan mutasi")],
  ["transaction.sale", t("Called money a counter sale", "Mencatat penjualan langsung")],
  ["transaction.dismiss", t("Dismissed a transaction", "Mengabaikan mutasi")],
  ["transaction.reopen", t("Reopened a transaction", "Membuka kembali mutasi")],
  ["transaction.reverse", t("Took back a confirmation", "Membatalkan konfirmasi")],
  ["payment.confirm", t("Confirmed a payment", "Mengonfirmasi pembayaran")],
  ["refund.create", t("Made a refund", "Mengembalikan dana")],
  ["refund.void", t("Voided a refund", "Membatalkan pengembalian")],
  ["refund.accept", t("Accepted a refund", "Menerima pengembalian")],
  ["invoice.cancel", t("Cancelled an invoice", "Membatalkan tagihan")],
  ["invoice.withdraw_qr", t("Withdrew an invoice's QR", "Menarik QR tagihan")],
  ["account.adjust", t("Adjusted a balance", "Menyesuaikan saldo")],
  ["order.settle", t("Decided an order", "Memutuskan pesanan")],
  ["points.void", t("Voided a deduction", "Membatalkan potongan poin")],
  ["points.return", t("Gave points back", "Mengembalikan poin")],
  ["points.rule_out", t("Ruled out a lost call", "Memastikan panggilan yang hilang tidak berjalan")],
  ["points.accept", t("Accepted a difference", "Menerima selisih")],
]);

/**
 * Where the subject is an id without a page, the detail names it.
 * @param {Schemas["ScopeView"][]} stores
 * @param {Entry} entry
 */
function subjectOf(stores, { action, subject }) {
  if (action === "account.adjust") return accountLink(subject);
  if (action === "books.close") return date(subject);
  if (action.startsWith("points.")) return subject;
  if (stores.some((store) => store.id === subject)) return storeLink(stores, subject);
  return linkTo(subject);
}

/** @param {Entry} entry */
const detailOf = ({ detail }) => detail.replace(/^Rp(-?[\d.]+)/, (_, amount) => rupiah(Number(amount))).replace(/; pay_\w+/, "");

/** @param {string} query */
const readKeys = async (query) => /** @type {Page<Schemas["Key"]>} */ (await call("GET", `/api/keys?limit=200${query}`)).items;

/** @param {View} view */
export default async function audit(view) {
  const [stores, inUse, revoked] = await Promise.all([readStores(), readKeys(""), readKeys("&revoked=true")]);
  return h("section", { class: "card" }, filteredList(view, {
    path: "/api/audit",
    file: "audit",
    fields: [
      choice(t("Key", "Kunci"), "keyId", [...inUse, ...revoked].map((key) => [key.id, key.last4 ? `${key.name} (…${key.last4})` : key.name])),
      choice(t("Act", "Tindakan"), "action", [...actions]),
      dayInputs(),
    ],
    columns: [
      { label: t("When", "Waktu"), cell: (/** @type {Entry} */ entry) => when(entry.at) },
      { label: t("Who", "Oleh"), cell: (entry) => h("b", {}, entry.keyName) },
      { label: t("Act", "Tindakan"), cell: (entry) => actions.get(entry.action) ?? entry.action },
      { label: t("Of", "Pada"), cell: (entry) => subjectOf(stores, entry) },
      { label: t("Details", "Rincian"), cell: detailOf },
    ],
    whenEmpty: t("No such act is on record.", "Tidak ada tindakan yang cocok."),
  }));
}
