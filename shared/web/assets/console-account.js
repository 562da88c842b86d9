// One account: its balance as the server has it, its latest top-ups and orders, and its ledger.
import { call, url } from "./api.js";
import { card, columns, figures, isAdmin, live, mayAct, muted, playsSandbox, rows, when } from "./console-kit.js";
import { invoiceOf, linkTo, ownReference } from "./console-links.js";
import { dayInputs, filteredList } from "./console-lists.js";
import { orderColumns } from "./console-orders.js";
import { paymentColumns, paymentLink } from "./console-payments.js";
import { refundCaptureButton } from "./console-refunds.js";
import { h } from "./dom.js";
import { amountInput, amountOf, formDialog, input, postOnce } from "./forms.js";
import { entryAmount, entryName } from "./ledger.js";
import { postTopUp } from "./payment.js";
import { button, confirmed, copyButton, dialog, field, notice, select } from "./ui.js";
import { rupiah, t } from "./words.js";

/** @import {Page, Schemas} from "./api.js" */
/** @import {Account} from "./console-accounts.js" */
/** @import {View} from "./console-kit.js" */
/** @import {Payment} from "./console-payments.js" */

/**
 * @param {View} view
 * @returns {import("./ui.js").Column<Schemas["EntryView"]>[]}
 */
const entryColumns = (view) => [
  { label: t("Entry", "Jenis"), cell: (entry) => h("b", {}, linkTo(entry.sourceId, entryName(entry))) },
  { label: t("Reason or reference", "Alasan atau rujukan"), cell: (entry) => entry.reason ?? ownReference(entry.reference) },
  { label: t("Time", "Waktu"), cell: (entry) => when(entry.at) },
  { label: t("Amount", "Nominal"), amount: true, cell: entryAmount },
  { label: t("Balance after", "Saldo akhir"), amount: true, cell: (entry) => [rupiah(entry.balanceAfter), entry.debtAfter > 0 && h("small", {}, ` ${t("Debt", "Utang")} ${rupiah(entry.debtAfter)}`)] },
  { label: t("Held after", "Ditahan"), amount: true, cell: (entry) => rupiah(entry.heldAfter) },
  { label: "", amount: true, cell: (entry) => entry.type === "capture" && entry.sourceId && !invoiceOf(entry.sourceId) && refundCaptureButton(view, entry.sourceId, entry.amount, { class: "small" }) },
];

/** @param {string} id */
async function showCustomerLink(id) {
  /** @type {Schemas["CustomerSession"]} */
  const link = await call("POST", url`/api/accounts/${id}/token`);
  const shown = dialog(t("The customer's page", "Halaman pelanggan"),
    muted(t("Anyone with this link can spend the account's balance for an hour.", "Siapa pun yang memegang tautan ini dapat memakai saldo akun selama satu jam.")),
    h("p", { class: "actions" },
      h("a", { class: "button primary", href: link.url, target: "_blank", onclick: () => shown.close() }, t("Open in a new tab", "Buka di tab baru")),
      copyButton(t("Copy the link", "Salin tautan"), link.url),
    ),
  );
}

/** @param {string} accountId */
const askForTopUp = (accountId) =>
  formDialog(t("Top up by QRIS", "Isi saldo lewat QRIS"), [amountInput()], t("Show the QR", "Tampilkan QR"), async (value) => {
    location.hash = paymentLink(await postTopUp(accountId, amountOf(value("amount"))));
  });

/** @param {View} view */
const askForAdjustment = (view) =>
  formDialog(t("Adjust the balance", "Sesuaikan saldo"), [
    field(t("Direction", "Arah"), select({ name: "sign" }, [["1", t("Add to the balance", "Tambah saldo")], ["-1", t("Take from the balance", "Kurangi saldo")]])),
    amountInput(),
    input(t("Reason", "Alasan"), "reason", { required: true, maxlength: 500 }, t("Kept in the ledger. The customer does not see it.", "Dicatat di buku besar. Tidak terlihat oleh pelanggan.")),
  ], t("Continue", "Lanjutkan"), async (value) => {
    const amount = Number(value("sign")) * amountOf(value("amount"));
    const sum = rupiah(Math.abs(amount));
    const question = amount > 0 ? t(`Add ${sum} to ${view.id}?`, `Tambahkan ${sum} ke ${view.id}?`) : t(`Take ${sum} from ${view.id}?`, `Kurangi ${sum} dari ${view.id}?`);
    if (!(await confirmed(question, t("Adjust", "Sesuaikan")))) return false;
    await postOnce(`adjustment:${view.id}`, url`/api/accounts/${view.id}/adjustments`, { amount, reason: value("reason") });
    return view.reload();
  });

/** @param {string} id */
const readAccount = (id) => /** @type {Promise<[Account, Page<Payment>, Page<Schemas["OrderView"]>]>} */ (
  Promise.all([url`/api/accounts/${id}`, url`/api/topups?limit=5&accountId=${id}`, url`/api/orders?limit=5&accountId=${id}`].map((path) => call("GET", path)))
);

/** @param {View} view */
export default async function showAccount(view) {
  const seeAll = (/** @type {string} */ section) => h("a", { href: url`#${section}?accountId=${view.id}` }, t("See all", "Lihat semua"));
  const summary = await live(view, {
    everyMs: 5000,
    read: () => readAccount(view.id),
    draw([account, topUps, orders]) {
      view.heading(account.name ? `${account.name} (${account.id})` : account.id,
        isAdmin() && button(t("Adjust", "Sesuaikan"), () => askForAdjustment(view)),
        mayAct() && [button(t("Top up", "Isi saldo"), () => askForTopUp(account.id)), button(t("Customer's page", "Halaman pelanggan"), () => showCustomerLink(account.id), { class: "primary" })],
      );
      return [
        playsSandbox() && orders.items.length === 0 && notice("warn", t(
          "Open the customer's page to top up and order a number. Come back here to pay the top-up and to send the SMS.",
          "Buka halaman pelanggan untuk mengisi saldo dan memesan nomor. Kembali ke sini untuk membayar isi saldo dan mengirim SMS.",
        )),
        figures([[t("Available", "Tersedia"), rupiah(account.available)], [t("Held", "Ditahan"), rupiah(account.held)], [t("Balance", "Saldo"), rupiah(account.balance)],
          [t("Debt", "Utang"), account.debt > 0 && rupiah(account.debt)]]),
        columns(
          card(t("Top-ups", "Isi saldo"), seeAll("topups"), rows(paymentColumns(view), topUps.items, t("No top-ups yet.", "Belum pernah mengisi saldo."))),
          card(t("Orders", "Pesanan"), seeAll("orders"), rows(orderColumns(view), orders.items, t("No orders yet.", "Belum ada pesanan."))),
        ),
      ];
    },
  });
  return [summary, card(t("Ledger", "Buku besar"), null, filteredList(view, {
    path: url`/api/accounts/${view.id}/ledger`,
    file: "ledger",
    fields: [field(t("Entries", "Catatan"), select({ name: "only" }, [["changes", t("Changes of balance", "Perubahan saldo")], ["", t("Holds too", "Termasuk dana ditahan")]])), dayInputs()],
    columns: entryColumns(view),
    whenEmpty: t("No entries found.", "Tidak ada catatan."),
  }))];
}
