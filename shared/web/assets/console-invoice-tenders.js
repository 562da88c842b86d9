// The counter's buttons that pay an invoice: points, a wallet and the QR.
import { call, demand, url, withQuery } from "./api.js";
import { facts, isAdmin, isTill, muted, ownKey } from "./console-kit.js";
import { amountOf, formDialog, input, numberInput, postOnce } from "./forms.js";
import { button, confirmed } from "./ui.js";
import { number, rupiah, t } from "./words.js";

/** @import {Schemas} from "./api.js" */
/** @import {Invoice} from "./console-invoices.js" */
/** @import {View} from "./console-kit.js" */

/**
 * @param {View} view
 * @param {Omit<Schemas["TenderRequest"], "reference">} request
 */
const tender = (view, request) => postOnce(`tender:${view.id}:${request.type}`, url`/api/invoices/${view.id}/tenders`, request).finally(view.reload);

/**
 * A point has hundredths, so 1.000 can only be a thousand, and 12,5 or 12.5 only a fraction.
 * @param {string} typed
 */
function pointsOf(typed) {
  const parts = /^(\d+|\d{1,3}(?:\.\d{3})+)(?:[.,](\d{1,2}))?$/.exec(typed);
  const points = parts ? Number(`${parts[1].replaceAll(".", "")}.${parts[2] ?? 0}`) : 0;
  if (points === 0) throw new Error(t(`“${typed}” is not a number of points. Type one such as 20 or 12,5.`, `“${typed}” bukan jumlah poin. Ketik misalnya 20 atau 12,5.`));
  return points;
}

/**
 * @param {View} view
 * @param {Invoice} invoice
 * @param {string} memberId
 * @param {Schemas["MemberProfile"]} [member] if they were scanned
 */
function askForPoints(view, invoice, memberId, member) {
  formDialog(t("Pay with points", "Bayar dengan poin"), [
    facts([
      [t("Member", "Mitra"), member ? `${member.name} (${memberId})` : memberId],
      [t("Has", "Saldo poin"), member && `${number(member.cpBalance)} CP`],
      [t("Left to pay", "Sisa tagihan"), rupiah(invoice.due)],
    ]),
    input(t("Points to use", "Poin yang dipakai"), "cp", { required: true, inputmode: "decimal" }),
  ], t("Take the points", "Potong poin"), (value) => tender(view, { type: "points", memberId, cp: pointsOf(value("cp")) }));
}

/**
 * A till takes points only from a member who shows their QR. A scanner types that like a keyboard.
 * @param {View} view
 * @param {Invoice} invoice
 */
function askForMember(view, invoice) {
  const label = isTill() ? t("Member's QR", "QR mitra") : isAdmin() ? t("Member's QR or ID", "QR atau ID mitra") : t("Member's ID", "ID mitra");
  const scans = isTill() || isAdmin();
  formDialog(t("Whose points?", "Poin siapa?"), [
    input(label, "member", { required: true, maxlength: 256 }, scans ? t("Scan the QR on the member's phone.", "Pindai QR di ponsel mitra.") : undefined),
  ], t("Continue", "Lanjutkan"), async (value) => {
    const isToken = isTill() || (scans && value("member").includes("|"));
    /** @type {Schemas["MemberProfile"] | undefined} */
    const member = isToken ? await call("GET", withQuery("/api/as400/member-info", { token: value("member") })) : undefined;
    askForPoints(view, invoice, member?.distributorId ?? value("member"), member);
  });
}

/**
 * @param {View} view
 * @param {Invoice} invoice
 */
function askForWallet(view, invoice) {
  const needsToken = isTill() || Boolean(ownKey.scopeId);
  formDialog(t("Pay from a wallet", "Bayar dari dompet"), [
    needsToken && invoice.accountId && muted(t("The customer can also pay this themselves, from their wallet's page.", "Pelanggan juga dapat membayarnya sendiri dari halaman dompetnya.")),
    needsToken
      ? input(t("Customer's wallet link", "Tautan dompet pelanggan"), "link", { required: true, maxlength: 2048 }, t("A till spends a wallet only with it.", "Kasir hanya dapat memakai dompet dengan tautan ini."))
      : input(t("Customer's account", "Akun pelanggan"), "accountId", { required: true, maxlength: 128, value: invoice.accountId }),
    numberInput(t("Amount (Rp)", "Nominal (Rp)"), "amount", invoice.due),
  ], t("Take the balance", "Potong saldo"), (value) =>
    tender(view, { type: "wallet", amount: amountOf(value("amount")), accountId: value("accountId"), customerToken: value("link").replace(/^.*#token=/, "") }));
}

/**
 * @param {View} view
 * @param {Invoice} invoice
 */
export const tenderButtons = (view, invoice) => [
  button(t("Points", "Poin"), () => askForMember(view, invoice)),
  button(t("Wallet", "Dompet"), () => askForWallet(view, invoice)),
  !invoice.tenders.some(({ status }) => status === "pending") && button(invoice.payment ? t("Show a new QR", "Tampilkan QR baru") : t("Show the QR", "Tampilkan QR"),
    () => demand("POST", url`/api/invoices/${view.id}/tenders`, { type: "qris" }).finally(view.reload), { class: "primary" }),
];

/** @param {View} view */
export const withdrawButton = (view) =>
  button(t("Pay another way", "Bayar dengan cara lain"), async () => {
    const question = t("Cancel this QR? Do so only if the buyer has not paid it.", "Batalkan QR ini? Lakukan hanya jika pembeli belum membayarnya.");
    if (await confirmed(question, t("Cancel the QR", "Batalkan QR"))) await demand("POST", url`/api/invoices/${view.id}/withdraw-qr`).finally(view.reload);
  }, { class: "small" });
