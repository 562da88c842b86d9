// One transaction, and a person's decision on it.
import { call, demand, url } from "./api.js";
import { closings, noteInput, outcomes, undecided } from "./console-inbox.js";
import { card, columns, facts, isAdmin, keyName, live, mayAct, muted, sayStillRecording, stateBadge, when } from "./console-kit.js";
import { linkTo, ownReference, pageLink, storeLink, topUpLink } from "./console-links.js";
import { findPayments } from "./console-payment-search.js";
import { paymentLink, paymentStates } from "./console-payments.js";
import { refundMoneyButton, refundsCard, unknownRefund } from "./console-refunds.js";
import { namesOf, readStores } from "./console-stores.js";
import { fill, h } from "./dom.js";
import { checkbox, formDialog, input } from "./forms.js";
import { MAX_SUFFIX } from "./payment.js";
import { together } from "./redraw.js";
import { button, confirmed, form, notice } from "./ui.js";
import { rupiah, t } from "./words.js";

/** @import {Schemas} from "./api.js" */
/** @import {View} from "./console-kit.js" */
/** @import {Payment} from "./console-payments.js" */
/** @typedef {Schemas["TransactionDetail"]} Row */

/** @type {Record<string, string>} */
const causes = {
  late: t("It is meant for a payment that it could not pay by itself, such as one that had expired or been cancelled.", "Dana ini ditujukan untuk suatu pembayaran, tetapi tidak dapat melunasinya secara otomatis, misalnya karena sudah kedaluwarsa atau dibatalkan."),
  duplicate: t("Its payment or invoice had already been paid. The buyer may be owed a refund.", "Pembayaran atau tagihannya sudah lunas lebih dulu. Dana ini mungkin perlu dikembalikan ke pembeli."),
  unmatched: t("Lunas knows of no payment that this money is surely for.", "Lunas tidak menemukan pembayaran yang pasti menjadi tujuan dana ini."),
};

const paidAgain = t(
  "Its payment or invoice is marked paid, but the money that paid it was reversed or was another store's. This may be the only money that came, so do not refund it: count it as a sale, or match it to a new payment or top-up.",
  "Pembayaran atau tagihannya berstatus lunas, tetapi dana yang melunasinya dibatalkan atau ternyata milik toko lain. Mungkin hanya dana ini yang benar-benar masuk, jadi jangan dikembalikan: catat sebagai penjualan, atau cocokkan dengan pembayaran atau isi saldo baru.");

const causeOf = (/** @type {Row} */ row) => (row.paymentLostItsMoney ? paidAgain : causes[row.outcome]);

const doubts = {
  no_store: t("The provider does not say which store it belongs to.", "Penyedia tidak menyebut toko pemiliknya."),
  unreadable_amount: t("Its amount cannot be read.", "Nominalnya tidak terbaca."),
  unknown_status: t("Its status is not known to mean that the money came.", "Statusnya belum tentu berarti dana sudah masuk."),
  unreadable_time: t("Its time cannot be read, so it may be old.", "Waktunya tidak terbaca, jadi mungkin sudah lama."),
  other_acquirer: t("The app that told of it does not serve this store's QRIS.", "Aplikasi yang melaporkannya tidak melayani QRIS toko ini."),
  other_name: t("It names another store. If that is this store's name in notifications, add it to the store's settings.", "Notifikasinya menyebut toko lain. Jika itu nama toko ini di notifikasi, isikan di pengaturan toko."),
  other_statement: t("Another store's statement has a row of this amount and time.", "Laporan transaksi toko lain memuat baris dengan nominal dan waktu yang sama."),
  id_with_other_amount: t("Its ID was first reported with another amount.", "ID-nya pernah dilaporkan dengan nominal lain."),
  id_with_other_time: t("Its ID was first reported with another time.", "ID-nya pernah dilaporkan dengan waktu lain."),
  late_notification: t("It may be a late notification of money that is already recorded.", "Mungkin ini notifikasi terlambat untuk dana yang sudah tercatat."),
  counted_elsewhere: t("Its money is counted in another row. This one is kept for its refund.", "Dananya sudah dihitung di baris lain. Baris ini disimpan karena ada pengembaliannya."),
  asked_other_amount: t("The acquirer reports it for a payment of another amount.", "Acquirer melaporkannya untuk pembayaran dengan nominal lain."),
};

const likenesses = {
  total: t("The amount is its total", "Nominal sama dengan totalnya"),
  price: t("The buyer left off the suffix", "Pembeli tidak menyertakan kode unik"),
  swapped: t("Two digits of its total are swapped", "Dua angka pada totalnya tertukar"),
  near: t("The amount is close to its price", "Nominal mendekati harganya"),
};

/** @type {Record<string, string>} */
const sourceNames = {
  feed: t("The feed", "Mutasi penyedia"),
  push: t("A program", "Program"),
  notification: t("A phone", "Ponsel"),
  acquirer: t("The acquirer", "Acquirer resmi"),
  statement: t("A statement", "Laporan transaksi"),
  person: t("A person's confirmation", "Konfirmasi manual"),
};

const isUnbacked = (/** @type {Row} */ row) => row.outcome === "settled" && row.sources.join() === "person";

/**
 * The API takes a repeat of the same decision as the first, so this needs no reference.
 * @param {View} view
 * @param {"resolve" | "reopen" | "reverse"} act
 * @param {Schemas["ResolveRequest"]} [decision]
 */
async function decide(view, act, decision) {
  const { status } = await demand("POST", url`/api/transactions/${view.id}/${act}`, decision);
  if (status === 202) sayStillRecording();
  await view.reload();
}

/**
 * @param {View} view
 * @param {Row} row
 * @param {Payment} payment
 */
function askToMatch(view, row, payment) {
  const left = row.amount - row.refundedAmount;
  const over = left - payment.requestedAmount;
  const short = left < (payment.totalAmount ?? Infinity) ? -over : 0;
  formDialog(t("Match this money to the payment?", "Cocokkan dana ini dengan pembayaran?"), [
    facts([[t("Received", "Diterima"), rupiah(row.amount)], [t("Price", "Harga"), rupiah(payment.requestedAmount)], [t("Reference", "Rujukan"), ownReference(payment.reference)], [t("Account", "Akun"), payment.accountId]]),
    muted(payment.status === "PAID"
      ? t("This money takes the place of the payment's confirmation. This cannot be undone.", "Dana ini menggantikan konfirmasi manual pembayaran tersebut. Ini tidak dapat dibatalkan.")
      : t("The payment becomes paid. This cannot be undone.", "Pembayaran menjadi lunas. Ini tidak dapat dibatalkan.")),
    short > 0 && checkbox(t(`Accept ${rupiah(short)} less than the price`, `Terima walau kurang ${rupiah(short)} dari harga`), "acceptShort", { required: true }),
    over > MAX_SUFFIX && checkbox(t(`Accept ${rupiah(over)} more than the price, which is then owed to the buyer`, `Terima walau lebih ${rupiah(over)} dari harga; kelebihannya menjadi utang kepada pembeli`), "acceptOver", { required: true }),
    noteInput(),
  ], t("Mark as paid", "Tandai lunas"), (value) =>
    decide(view, "resolve", { paymentId: payment.id, acceptShort: Boolean(value("acceptShort")), acceptOver: Boolean(value("acceptOver")), note: value("note") }));
}

/**
 * @param {View} view
 * @param {Row} row
 * @param {Payment} payment
 * @param {boolean} matchable
 * @param {string} [why]
 */
const candidate = (view, row, payment, matchable, why) =>
  h("li", {},
    h("div", {},
      pageLink(paymentLink(payment), rupiah(payment.totalAmount ?? payment.requestedAmount)), " ", stateBadge(paymentStates, payment.status), " ", payment.description ?? payment.accountId ?? ownReference(payment.reference),
      muted(why && `${why} · `, when(payment.createdAt)),
    ),
    mayAct() && matchable && button(t("Match", "Cocokkan"), () => askToMatch(view, row, payment), { class: "small" }),
  );

/**
 * @param {View} view
 * @param {Row} row
 */
function candidates(view, row) {
  const found = h("ul", { class: "lines" });
  const wanted = input(t("Another payment of this store", "Pembayaran lain di toko ini"), "wanted", { required: true, maxlength: 128 }, t("Its amount, description, reference or ID.", "Nominal, keterangan, rujukan, atau ID-nya."));
  const search = form([wanted], t("Find", "Cari"), async (value) => {
    fill(found);
    const lines = [];
    for (const payment of await findPayments(row.scopeId, value("wanted"))) {
      const matchable = payment.transactionId ? isUnbacked(await call("GET", url`/api/transactions/${payment.transactionId}`)) : payment.totalAmount !== null;
      lines.push(candidate(view, row, payment, matchable));
    }
    if (lines.length === 0) throw new Error(t("None of this store's latest payments fits. An older one is found by its whole reference.", "Tidak ada yang cocok di antara pembayaran terbaru toko ini. Yang lebih lama dapat dicari dengan rujukan lengkapnya."));
    fill(found, lines);
  });
  return card(t("What was it for?", "Untuk pembayaran yang mana?"), null,
    row.suggestions.length
      ? h("ul", { class: "lines" }, row.suggestions.map(({ payment, reason }) => candidate(view, row, payment, true, likenesses[reason])))
      : muted(t("No unpaid payment of the day before it has a similar amount.", "Dalam sehari sebelumnya tidak ada pembayaran belum lunas yang nominalnya mirip.")),
    mayAct() && together(search, found),
  );
}

/** @param {View} view */
const closingButtons = (view) =>
  closings.map(({ request, label, effect }) =>
    button(label, () => formDialog(`${label}?`, [muted(effect), noteInput()], label, (value) => decide(view, "resolve", { ...request, note: value("note") }))));

/**
 * @param {View} view
 * @param {Row} row
 */
const reopenButton = (view, row) =>
  (["dismissed", "sale"].includes(row.outcome) || row.belongsTo) &&
  button(t("Put back in the inbox", "Kembalikan ke kotak masuk"), async () => {
    const moves = t("Move this money to its own store's inbox? A payment that it paid here stays paid, without money.", "Pindahkan dana ini ke kotak masuk toko pemiliknya? Pembayaran yang dilunasinya di sini tetap lunas, tanpa dana.");
    if (row.belongsTo && !(await confirmed(moves, t("Move it", "Pindahkan")))) return;
    await decide(view, "reopen");
  });

/** @param {View} view */
const reverseButton = (view) =>
  button(t("Reverse the confirmation", "Batalkan konfirmasi"), () =>
    formDialog(t("Did this money never come?", "Dana ini tidak pernah masuk?"), [
      muted(t("It leaves the takings, and a top-up is taken back from its wallet. The payment stays paid. This cannot be undone.", "Dana dikeluarkan dari pemasukan, dan isi saldo ditarik dari dompetnya. Pembayaran tetap lunas. Ini tidak dapat dibatalkan.")),
      noteInput(),
    ], t("Reverse it", "Batalkan"), (value) => decide(view, "reverse", { note: value("note") })), { class: "danger" });

/**
 * @param {Row} row
 * @param {(id: string) => string} storeName
 */
const warnings = (row, storeName) => [
  undecided.includes(row.outcome) && notice("warn", row.doubtful
    ? t("No source is sure that this is new money. Look for it in the provider's app first.", "Belum ada sumber yang memastikan ini dana baru. Periksa dulu di aplikasi penyedia.")
    : causeOf(row), row.doubt && ` ${doubts[row.doubt]}`),
  row.disputed && notice("warn",
    t("This was reported as failed, then as paid, and now as failed again, which may be only a repeat. It still counts. To find out whether the money came, import a new statement of that day on the store's page: ",
      "Dana ini dilaporkan gagal, lalu berhasil, dan kini gagal lagi, yang mungkin hanya kiriman ulang. Dananya masih dihitung. Untuk memastikannya, impor laporan transaksi terbaru untuk hari itu di halaman toko: "),
    pageLink(url`#stores/${row.scopeId}`, storeName(row.scopeId))),
  row.outcome === "ignored" && notice("", t("By what its source says, this is no money received. It pays nothing, and is not in the takings.", "Menurut sumbernya, ini bukan dana masuk. Tidak melunasi apa pun, dan tidak dihitung sebagai pemasukan.")),
  row.belongsTo && notice("warn", t(`The provider says that this money came to ${storeName(row.belongsTo)}.`, `Menurut penyedia, dana ini masuk ke ${storeName(row.belongsTo)}.`)),
  isUnbacked(row) && notice("warn",
    t("A person confirmed this, and no source has shown the money yet. If it came as another row, match that to the payment: ", "Dikonfirmasi secara manual, dan dananya belum muncul di sumber mana pun. Jika masuk sebagai baris lain, cocokkan baris itu dengan pembayarannya: "),
    h("a", { href: "#inbox" }, t("Inbox", "Kotak masuk"))),
];

/** @param {View} view */
export default async function showTransaction(view) {
  const stores = await readStores();
  const waits = (/** @type {Row} */ row) => undecided.includes(row.outcome);
  return live(view, {
    everyMs: 5000,
    /** @returns {Promise<Row>} */
    read: () => call("GET", url`/api/transactions/${view.id}`),
    until: (row) => !waits(row) && !isUnbacked(row) && !row.disputed,
    draw(row) {
      view.heading(rupiah(row.amount), mayAct() && waits(row) && closingButtons(view), mayAct() && reopenButton(view, row), isAdmin() && isUnbacked(row) && reverseButton(view),
        row.refundable > 0 && !row.paymentLostItsMoney && refundMoneyButton(view, row.id));
      return [
        ...warnings(row, namesOf(stores)),
        row.refundUnknown && notice("warn", unknownRefund),
        columns(
          waits(row) && candidates(view, row),
          card(t("Details", "Rincian"), stateBadge(outcomes, row.outcome), facts([
            [t("Store", "Toko"), storeLink(stores, row.scopeId)],
            [t("Time", "Waktu"), when(row.time)],
            [t("First seen", "Pertama terbaca"), when(row.firstSeenAt)],
            [t("Provider's fee", "Biaya penyedia"), typeof row.fee === "number" && rupiah(row.fee)],
            [t("Paid with", "Dibayar lewat"), row.issuer],
            [t("Payment", "Pembayaran"), row.topUp ? topUpLink(row.paymentId) : linkTo(row.paymentId)],
            [t("Paid above the price", "Kelebihan bayar"), row.excess > 0 && rupiah(row.excess)],
            [t("Refunded", "Dikembalikan"), row.refundedAmount > 0 && rupiah(row.refundedAmount)],
            [t("Still owed to the buyer", "Sisa utang ke pembeli"), !waits(row) && row.owed > 0 && rupiah(row.owed)],
            [t("Provider's ID", "ID di penyedia"), row.providerId],
            [t("Provider's status", "Status di penyedia"), row.status && h("q", {}, row.status)],
            [t("Reported by", "Sumber"), row.sources.map((source) => sourceNames[source] ?? source).join(", ")],
            [t("Notification", "Notifikasi"), row.notification && h("q", {}, row.notification)],
            [t("Decided by", "Diputuskan oleh"), row.resolution && [keyName(row.resolution.keyName), ", ", when(row.resolution.at)]],
            [t("Note", "Catatan"), row.resolution?.note],
            [t("Reversed by", "Dibatalkan oleh"), row.reversal && [keyName(row.reversal.keyName), ", ", when(row.reversal.at)]],
            [t("Why", "Alasan"), row.reversal?.note],
          ])),
        ),
        (row.refundable > 0 || row.refundedAmount > 0) && refundsCard(view, { transactionId: row.id }),
      ];
    },
  });
}
