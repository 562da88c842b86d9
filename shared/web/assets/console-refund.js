// One refund.
import { call, url } from "./api.js";
import { card, facts, isAdmin, live, muted, when } from "./console-kit.js";
import { accountLink, linkTo, ownReference } from "./console-links.js";
import { authorOf, methodNames, refundBadge } from "./console-refunds.js";
import { formDialog, input } from "./forms.js";
import { button, notice } from "./ui.js";
import { rupiah, t } from "./words.js";

/** @import {View} from "./console-kit.js" */
/** @import {Refund} from "./console-refunds.js" */

/** @param {Refund} refund */
const concern = ({ excess }) => (excess > 0
  ? t(`This is ${rupiah(excess)} more than was left of the money. The buyer may have been refunded twice.`, `Ini ${rupiah(excess)} lebih dari sisa dananya. Pembeli mungkin menerima pengembalian dua kali.`)
  : t("This top-up was not taken out of the wallet. Adjust the account, unless someone has.", "Isi saldo ini belum dipotong dari dompet. Sesuaikan saldo akunnya jika belum."));

/** @param {View} view */
const askToAccept = (view) =>
  formDialog(t("Accept this refund", "Terima pengembalian ini"), [
    muted(t("It leaves the list of problems. No money moves.", "Ini dihapus dari daftar masalah. Tidak ada dana yang berpindah.")),
    input(t("What you found", "Hasil pemeriksaan"), "note", { required: true, maxlength: 500 }),
  ], t("Accept it", "Ya, terima"), async (value) => {
    await call("POST", url`/api/refunds/${view.id}/accept`, { note: value("note") });
    await view.reload();
  });

/** @param {View} view */
export default (view) => live(view, {
  everyMs: 3000,
  /** @returns {Promise<Refund>} */
  read: () => call("GET", url`/api/refunds/${view.id}`),
  until: (refund) => refund.status !== "pending",
  draw(refund) {
    view.heading(`${t("Refund of", "Pengembalian")} ${rupiah(refund.amount)}`, refund.needsPerson && isAdmin() && button(t("Accept", "Terima"), () => askToAccept(view)));
    return [
      refund.needsPerson && notice("warn", concern(refund)),
      refund.message && notice("bad", refund.message),
      card(t("Details", "Rincian"), refundBadge(refund), facts([
        [t("How", "Cara"), methodNames[refund.method]],
        [t("Time", "Waktu"), when(refund.at)],
        [t("Reason", "Alasan"), refund.reason],
        [t("Told by", "Dicatat oleh"), authorOf(refund)],
        [t("Invoice", "Tagihan"), linkTo(refund.invoiceId)],
        [t("Payment", "Pembayaran"), !refund.invoiceId && refund.paymentId && linkTo(refund.paymentId, ownReference(refund.saleReference))],
        [t("Transaction", "Mutasi"), linkTo(refund.transactionId)],
        [t("Order", "Pesanan"), linkTo(refund.orderId)],
        [t("Charge", "Pembebanan"), refund.holdId && refund.saleReference],
        [t("Account", "Akun"), accountLink(refund.accountId ?? undefined)],
        [t("Accepted", "Diterima"), refund.acceptance && [refund.acceptance.keyName, ", ", when(refund.acceptance.at), ": ", refund.acceptance.note]],
      ])),
    ];
  },
});
