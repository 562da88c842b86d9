// One payment or top-up. At the counter, this is the screen that the buyer scans.
import { atServerTime, call, demand, Rejection, url } from "./api.js";
import { card, columns, facts, isAdmin, isConfined, live, mayAct, muted, sayStillRecording, seesStores, when } from "./console-kit.js";
import { accountLink, linkTo, ownReference, readInvoiceLink, readStoreLinks } from "./console-links.js";
import { circumstanceNotices, circumstanceReader } from "./console-payment-state.js";
import { newPaymentButton, paymentBadge, paymentStates } from "./console-payments.js";
import { payButton } from "./console-play.js";
import { refundMoneyButton, refundsCard } from "./console-refunds.js";
import { fill, h } from "./dom.js";
import { wordsFor } from "./explain.js";
import { formDialog, input } from "./forms.js";
import { cancelQR, endedUnpaid, hasEnded, headline, isOpen } from "./payment.js";
import { badge, button, confirmed, copyButton, notice, toast } from "./ui.js";
import { rupiah, t, time } from "./words.js";

/** @import {Payment} from "./console-payments.js" */
/** @import {View} from "./console-kit.js" */

/**
 * A transaction names a payment without saying whether it is a top-up.
 * @param {string} id
 * @param {boolean} knownTopUp
 * @returns {Promise<Payment>}
 */
export async function readPayment(id, knownTopUp = false) {
  try {
    return await call("GET", knownTopUp ? url`/api/topups/${id}` : url`/api/payments/${id}`);
  } catch (failure) {
    if (knownTopUp || isConfined() || !(failure instanceof Rejection) || failure.status !== 404) throw failure;
    return readPayment(id, true).catch(() => Promise.reject(failure));
  }
}

const timeIsUp = t("Time is up. Lunas is checking whether the money came.", "Waktu habis. Lunas sedang memeriksa apakah dana sudah masuk.");

/** @param {Payment} payment */
const messageOf = ({ status, failureReason }) =>
  ({
    CREATING: t("The total is being issued. Do not create another payment.", "Total sedang disiapkan. Jangan membuat pembayaran baru."),
    PENDING: timeIsUp,
    PAID: "",
    EXPIRED: t("No money has been matched to it. If the buyer has not paid, make a new payment.", "Belum ada dana yang cocok dengannya. Jika pembeli belum membayar, buat pembayaran baru."),
    CANCELLED: t("It was cancelled, and money that still comes will wait in the inbox. To sell, make a new payment.", "Sudah dibatalkan; dana yang tetap masuk akan menunggu di kotak masuk. Untuk menjual, buat pembayaran baru."),
    FAILED: wordsFor("not_issued", { cause: failureReason ?? "" }),
  })[status];

/** @type {WeakMap<View, string>} the payment whose QR a page has scrolled to */
const scrolledTo = new WeakMap();

/**
 * On a phone the page's heading pushes the QR off the screen. Each is scrolled to once, so a redraw moves nothing.
 * @param {View} view
 * @param {Payment} payment
 */
function bringIntoView(view, { id }) {
  if (scrolledTo.get(view) === id) return;
  scrolledTo.set(view, id);
  requestAnimationFrame(() => {
    for (const part of [".counter .qr", ".counter .total"]) document.querySelector(part)?.scrollIntoView({ block: "nearest" });
  });
}

/**
 * @param {View} view
 * @param {Payment} payment
 */
export function payableCode(view, payment) {
  bringIntoView(view, payment);
  const shown = h("div", { class: "stack" },
    h("img", { class: "qr", src: url`/pay/${payment.id}/qr.png`, width: 260, height: 260, alt: t("The QRIS to scan", "QRIS untuk dipindai") }),
    muted(t(`Pay exactly this, by ${time(payment.expiresAt)} WIB.`, `Bayar tepat sejumlah ini sebelum pukul ${time(payment.expiresAt)} WIB.`)),
  );
  atServerTime(payment.expiresAt, view.signal, () => fill(shown, notice("", timeIsUp)));
  return shown;
}

/**
 * @param {View} view
 * @param {Payment} payment
 * @param {boolean} isTopUp
 */
const cancelButton = (view, payment, isTopUp) =>
  mayAct() && isOpen(payment) &&
  button(t("Cancel payment", "Batalkan pembayaran"), async () => {
    if (!(await confirmed(t("Cancel this payment? Money that still comes will wait in the inbox.", "Batalkan pembayaran ini? Dana yang tetap masuk akan menunggu di kotak masuk."), t("Cancel payment", "Batalkan pembayaran")))) return;
    await cancelQR(isTopUp ? url`/api/topups/${payment.id}/cancel` : url`/api/payments/${payment.id}/cancel`).finally(view.reload);
  }, { class: "danger" });

/**
 * @param {View} view
 * @param {Payment} payment
 */
function confirmButton(view, { id, status, totalAmount, scope }) {
  if (!isAdmin() || totalAmount === null || status === "PAID" || scope.provider === "snap") return null;
  const total = rupiah(totalAmount);
  return button(t("Confirm by hand", "Konfirmasi manual"), () =>
    formDialog(t(`Have you seen ${total} in the provider's app?`, `Sudah melihat ${total} di aplikasi penyedia?`), [
      muted(t(
        "A buyer's screenshot is no proof. The payment becomes paid for good, and you are told if no source shows its money within a day.",
        "Tangkapan layar pembeli bukan bukti. Pembayaran menjadi lunas untuk seterusnya, dan Anda diberi tahu jika dananya tidak muncul dalam sehari.",
      )),
      input(t("What you saw", "Yang Anda lihat"), "note", { required: true, maxlength: 500 }, t("Its time and reference in the app.", "Waktu dan nomor referensinya di aplikasi.")),
    ], t("Mark as paid", "Tandai lunas"), async (value) => {
      const reply = await demand("POST", url`/api/payments/${id}/confirm`, { note: value("note") });
      if (reply.status === 202) sayStillRecording();
      await view.reload();
    }));
}

/**
 * @param {Payment} payment
 * @param {import("./dom.js").Child} store
 * @param {import("./dom.js").Child} invoice
 */
const details = (payment, store, invoice) =>
  card(t("Details", "Rincian"), null, facts([
    [t("Account", "Akun"), accountLink(payment.accountId)],
    [t("Invoice", "Tagihan"), invoice],
    [t("Description", "Keterangan"), payment.description],
    [t("Price", "Harga"), rupiah(payment.requestedAmount)],
    [t("Suffix", "Kode unik"), payment.uniqueOffset !== null && payment.uniqueOffset !== 0 && rupiah(payment.uniqueOffset)],
    ["Total", payment.paidAmount !== null && payment.totalAmount !== null && payment.paidAmount !== payment.totalAmount && rupiah(payment.totalAmount)],
    [t("Received", "Diterima"), payment.paidAmount !== null && rupiah(payment.paidAmount)],
    [t("Refunded", "Dikembalikan"), payment.refundedAmount > 0 && rupiah(payment.refundedAmount)],
    [t("Store", "Toko"), store],
    ["Outlet", payment.outlet],
    [t("Cashier", "Kasir"), payment.cashier],
    [t("Reference", "Rujukan"), ownReference(payment.reference)],
    [t("Created", "Dibuat"), when(payment.createdAt)],
    payment.paidAt ? [t("Paid at", "Dibayar"), when(payment.paidAt)] : [t("Deadline", "Batas waktu"), when(payment.expiresAt)],
    [t("Transaction", "Mutasi"), linkTo(payment.transactionId)],
    ["ID", h("code", {}, payment.id)],
    ["Metadata", payment.metadata != null && h("pre", {}, JSON.stringify(payment.metadata, null, 2))],
  ]));

/** @param {View} view */
export default async function showPayment(view) {
  const storeOf = await readStoreLinks();
  let isTopUp = location.hash.startsWith("#topups/");
  const readCircumstances = circumstanceReader();
  /** @type {import("./dom.js").Child} */
  let invoice;
  async function read() {
    const payment = await readPayment(view.id, isTopUp);
    isTopUp = Boolean(payment.accountId);
    invoice ??= await readInvoiceLink(payment.invoiceId);
    return { payment, circumstances: await readCircumstances(payment) };
  }
  return live(view, {
    everyMs: 1500,
    read,
    until: ({ payment }) => hasEnded(payment) && !endedUnpaid(payment),
    slowerIf: ({ payment }) => endedUnpaid(payment),
    draw({ payment, circumstances }, before) {
      const total = rupiah(headline(payment));
      const [tone, state] = paymentStates[payment.status];
      if (before && before.payment.status !== payment.status) toast(tone, `${total}: ${state}`);
      view.heading(isTopUp ? t("Top-up", "Isi saldo") : t("Payment", "Pembayaran"), confirmButton(view, payment), cancelButton(view, payment, isTopUp),
        payment.transactionId && payment.refundedAmount !== payment.paidAmount && refundMoneyButton(view, payment.transactionId), hasEnded(payment) && !isTopUp && newPaymentButton());
      return [columns(
        h("section", { class: "card counter" },
          payment.status === "PAID" && h("span", { class: "mark good", "aria-hidden": "true" }, "✓"),
          h("p", { class: "total" }, total),
          circumstances.unseen === "blind" ? badge("bad", t("Cannot be checked", "Tidak dapat diperiksa")) : paymentBadge(payment),
          circumstanceNotices(payment, circumstances),
          payment.qrUrl && payableCode(view, payment),
          payment.message && circumstances.waiting.length === 0 && notice("", messageOf(payment)),
          payment.qrUrl && h("p", { class: "actions" },
            payButton(view, payment),
            h("a", { class: "button small", href: payment.payUrl, target: "_blank" }, t("Open the buyer's page", "Buka halaman pembeli")),
            copyButton(t("Copy the link", "Salin tautan"), payment.payUrl),
          ),
        ),
        details(payment, storeOf(payment.scopeId), invoice),
      ), payment.status === "PAID" && seesStores() && refundsCard(view, { paymentId: payment.id })];
    },
  });
}
