// One refund.
import { call, url } from "./api.js";
import { card, facts, isAdmin, keyName, live, muted, when } from "./console-kit.js";
import { accountLink, linkTo, ownReference, readInvoiceLink, topUpLink } from "./console-links.js";
import { authorOf, methodNames, refundBadge, underWay } from "./console-refunds.js";
import { h } from "./dom.js";
import { whyItFailed } from "./explain.js";
import { checkbox, formDialog, input } from "./forms.js";
import { button, notice } from "./ui.js";
import { rupiah, t } from "./words.js";

/** @import {View} from "./console-kit.js" */
/** @import {Refund} from "./console-refunds.js" */

/** @param {Refund} refund */
const concern = ({ excess }) => (excess > 0
  ? t(`This is ${rupiah(excess)} more than was left of the money. The buyer may have been refunded twice.`, `Ini ${rupiah(excess)} lebih dari sisa dananya. Pembeli mungkin menerima pengembalian dua kali.`)
  : t("This top-up was not taken out of the wallet. Have it taken out, unless someone has adjusted the account.", "Isi saldo ini belum dipotong dari dompet. Minta saldonya dipotong jika belum ada yang menyesuaikannya."));

/** @param {Refund} refund */
const failure = ({ cause, message }) => [
  cause?.reason !== "refund_of_other_sale" &&
    notice("bad", t("The acquirer did not make this refund. Refund it again, or another way.", "Acquirer tidak melakukan pengembalian ini. Ulangi, atau kembalikan dengan cara lain.")),
  whyItFailed(cause, message),
];

/**
 * Only a top-up has no reference of the merchant's.
 * @param {Refund} refund
 */
const paymentOf = ({ paymentId, saleReference }) => paymentId && (saleReference ? linkTo(paymentId, ownReference(saleReference)) : topUpLink(paymentId));

/**
 * @param {View} view
 * @param {Refund} refund
 */
const askToAccept = (view, refund) =>
  formDialog(t("Accept this refund", "Terima pengembalian ini"), [
    muted(t("It leaves the list of problems.", "Ini dihapus dari daftar masalah.")),
    refund.excess === 0 && checkbox(t("Take the top-up out of the wallet now", "Potong isi saldo ini dari dompet sekarang"), "debit"),
    input(t("What you found", "Hasil pemeriksaan"), "note", { required: true, maxlength: 500 }),
  ], t("Accept it", "Ya, terima"), async (value) => {
    await call("POST", url`/api/refunds/${view.id}/accept`, { note: value("note"), debit: refund.excess === 0 && Boolean(value("debit")) });
    await view.reload();
  });

/** @param {View} view */
const askToVoid = (view) =>
  formDialog(t("Void this refund", "Batalkan pengembalian ini"), [
    muted(t("Only if it was recorded by mistake. The books are corrected, and you can then record the right one.",
      "Hanya jika salah catat. Pembukuan dikoreksi, lalu Anda dapat mencatat yang benar.")),
    input(t("What was wrong", "Apa yang salah"), "note", { required: true, maxlength: 500 }),
  ], t("Void it", "Ya, batalkan"), async (value) => {
    await call("POST", url`/api/refunds/${view.id}/void`, { note: value("note") });
    await view.reload();
  });

/** @param {View} view */
export default function showRefund(view) {
  /** @type {import("./dom.js").Child} */
  let invoice;
  async function read() {
    /** @type {Refund} */
    const refund = await call("GET", url`/api/refunds/${view.id}`);
    invoice ??= await readInvoiceLink(refund.invoiceId);
    return refund;
  }
  return live(view, {
    everyMs: 3000,
    read,
    until: (refund) => refund.status !== "pending",
    draw(refund) {
      view.heading(`${t("Refund of", "Pengembalian")} ${rupiah(refund.amount)}`,
        refund.needsPerson && isAdmin() && button(t("Accept", "Terima"), () => askToAccept(view, refund)),
        refund.voidable && isAdmin() && button(t("Void", "Batalkan"), () => askToVoid(view)));
      return [
        refund.status === "pending" && underWay(refund),
        refund.needsPerson && notice("warn", concern(refund)),
        refund.message && !refund.voiding && h("div", { class: "stack" }, failure(refund)),
        card(t("Details", "Rincian"), refundBadge(refund), facts([
          [t("How", "Cara"), methodNames[refund.method]],
          [t("Time", "Waktu"), when(refund.at)],
          [t("Reason", "Alasan"), refund.reason],
          [t("Told by", "Dicatat oleh"), authorOf(refund)],
          [t("Invoice", "Tagihan"), invoice],
          [t("Payment", "Pembayaran"), !refund.invoiceId && paymentOf(refund)],
          [t("Transaction", "Mutasi"), linkTo(refund.transactionId)],
          [t("Order", "Pesanan"), linkTo(refund.orderId)],
          [t("Charge", "Pembebanan"), refund.holdId && ownReference(refund.saleReference)],
          [t("Account", "Akun"), accountLink(refund.accountId)],
          [t("Accepted", "Diterima"), refund.acceptance && [keyName(refund.acceptance.keyName), ", ", when(refund.acceptance.at), ": ", refund.acceptance.note]],
          [t("Voided", "Dibatalkan"), refund.voiding && [keyName(refund.voiding.keyName), ", ", when(refund.voiding.at), ": ", refund.voiding.note]],
        ])),
      ];
    },
  });
}
