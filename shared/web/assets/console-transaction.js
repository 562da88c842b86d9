// One transaction, and a person's decision on it.
import { call, demand, url, withQuery } from "./api.js";
import { outcomes, undecided } from "./console-inbox.js";
import { card, columns, facts, live, mayAct, muted, stateBadge, when } from "./console-kit.js";
import { readPayment } from "./console-payment.js";
import { paymentLink, paymentStates } from "./console-payments.js";
import { readStoreNames } from "./console-stores.js";
import { fill, h } from "./dom.js";
import { checkbox, formDialog, input } from "./forms.js";
import { button, form, notice, toast } from "./ui.js";
import { rupiah, t } from "./words.js";

/** @import {Page, Schemas} from "./api.js" */
/** @import {View} from "./console-kit.js" */
/** @import {Payment} from "./console-payments.js" */
/** @typedef {Schemas["TransactionDetail"]} Row */

/** @type {Record<string, string>} */
const causes = {
  late: t("It came after its payment had ended unpaid.", "Dana masuk setelah pembayarannya kedaluwarsa atau dibatalkan."),
  duplicate: t("Its payment had already been paid. The buyer may be owed a refund.", "Pembayarannya sudah lunas lebih dulu. Dana ini mungkin perlu dikembalikan ke pembeli."),
  unmatched: t("No payment had this total at that time.", "Saat itu tidak ada pembayaran dengan total ini."),
};

const likenesses = {
  total: t("The amount is its total", "Nominal sama dengan totalnya"),
  price: t("The buyer left off the suffix", "Pembeli tidak menyertakan kode unik"),
  swapped: t("Two digits of its total are swapped", "Dua angka pada totalnya tertukar"),
  near: t("The amount is close to its price", "Nominal mendekati harganya"),
};

const noteInput = () => input(t("Note (optional)", "Catatan (opsional)"), "note", { maxlength: 500 });

/**
 * The API takes a repeat of the same decision as the first, so this needs no reference.
 * @param {View} view
 * @param {Schemas["ResolveRequest"]} decision
 */
async function resolve(view, decision) {
  const { status } = await demand("POST", url`/api/transactions/${view.id}/resolve`, decision);
  if (status === 202) toast("warn", t("Still being recorded. This page will show the result.", "Masih dicatat. Hasilnya akan tampil di halaman ini."));
  await view.reload();
}

/**
 * @param {View} view
 * @param {Row} row
 * @param {Payment} payment
 */
function askToMatch(view, row, payment) {
  const short = payment.requestedAmount - row.amount;
  formDialog(t("Match this money to the payment?", "Cocokkan dana ini dengan pembayaran?"), [
    facts([[t("Received", "Diterima"), rupiah(row.amount)], [t("Price", "Harga"), rupiah(payment.requestedAmount)], [t("Reference", "Rujukan"), payment.reference], [t("Account", "Akun"), payment.accountId]]),
    muted(t("The payment becomes paid. This cannot be undone.", "Pembayaran menjadi lunas. Ini tidak dapat dibatalkan.")),
    short > 0 && checkbox(t(`Accept ${rupiah(short)} less than the price`, `Terima walau kurang ${rupiah(short)} dari harga`), "acceptShort", { required: true }),
    noteInput(),
  ], t("Mark as paid", "Tandai lunas"), (value) => resolve(view, { paymentId: payment.id, acceptShort: Boolean(value("acceptShort")), note: value("note") }));
}

/**
 * @param {View} view
 * @param {Row} row
 * @param {Payment} payment
 * @param {string} [why]
 */
const candidate = (view, row, payment, why) =>
  h("li", {},
    h("div", {},
      h("a", { href: paymentLink(payment) }, rupiah(payment.totalAmount ?? payment.requestedAmount)), " ", stateBadge(paymentStates, payment.status), " ", payment.description ?? payment.reference,
      muted(why && `${why} · `, when(payment.createdAt)),
    ),
    mayAct() && ["PENDING", "EXPIRED", "CANCELLED"].includes(payment.status) && button(t("Match", "Cocokkan"), () => askToMatch(view, row, payment), { class: "small" }),
  );

/**
 * @param {View} view
 * @param {Row} row
 */
function candidates(view, row) {
  const found = h("ul", { class: "lines" });
  const search = form([input(t("Another payment's reference or ID", "Rujukan atau ID pembayaran lain"), "wanted", { required: true, maxlength: 128 })], t("Find", "Cari"), async (value) => {
    /** @type {Page<Payment>} */
    const { items } = await call("GET", withQuery("/api/payments", { scopeId: row.scopeId, reference: value("wanted") }));
    fill(found);
    fill(found, candidate(view, row, items[0] ?? (await readPayment(value("wanted")))));
  });
  return card(t("What was it for?", "Untuk pembayaran yang mana?"), null,
    row.suggestions.length
      ? h("ul", { class: "lines" }, row.suggestions.map(({ payment, reason }) => candidate(view, row, payment, likenesses[reason])))
      : muted(t("No unpaid payment of the day before it has a similar amount.", "Dalam sehari sebelumnya tidak ada pembayaran belum lunas yang nominalnya mirip.")),
    mayAct() && [search, found],
  );
}

/** @param {View} view */
const dismissButton = (view) =>
  button(t("Dismiss", "Tutup tanpa mencocokkan"), () =>
    formDialog(t("Dismiss this row?", "Tutup baris ini?"), [
      muted(t("For a walk-in sale, or money that you have refunded yourself. It can never pay for anything afterwards.", "Untuk penjualan langsung, atau dana yang sudah Anda kembalikan sendiri. Setelah ditutup, dana ini tidak dapat melunasi apa pun.")),
      noteInput(),
    ], t("Dismiss", "Tutup baris"), (value) => resolve(view, { dismiss: true, note: value("note") })));

/** @param {View} view */
export default async function showTransaction(view) {
  const storeName = await readStoreNames();
  const waits = (/** @type {Row} */ row) => undecided.includes(row.outcome);
  return live(view, {
    everyMs: 5000,
    /** @returns {Promise<Row>} */
    read: () => call("GET", url`/api/transactions/${view.id}`),
    until: (row) => !waits(row),
    draw(row) {
      view.heading(rupiah(row.amount), waits(row) && mayAct() && dismissButton(view));
      return [
        waits(row) && notice("warn", causes[row.outcome]),
        columns(
          waits(row) && candidates(view, row),
          card(t("Details", "Rincian"), stateBadge(outcomes, row.outcome), facts([
            [t("Store", "Toko"), storeName(row.scopeId)],
            [t("Time", "Waktu"), when(row.time)],
            [t("First seen", "Pertama terbaca"), when(row.firstSeenAt)],
            [t("Provider's fee", "Biaya penyedia"), typeof row.fee === "number" && rupiah(row.fee)],
            [t("Paid with", "Dibayar lewat"), row.issuer],
            [t("Payment", "Pembayaran"), row.paymentId && h("a", { href: url`#payments/${row.paymentId}` }, row.paymentId)],
            [t("Provider's ID", "ID di penyedia"), row.providerId],
            [t("Provider's status", "Status di penyedia"), row.status],
            [t("Reported by", "Sumber"), row.sources.join(", ")],
            [t("Notification", "Notifikasi"), row.text],
            [t("Decided by", "Diputuskan oleh"), row.resolution && [row.resolution.keyName, ", ", when(row.resolution.at)]],
            [t("Note", "Catatan"), row.resolution?.note],
          ])),
        ),
      ];
    },
  });
}
