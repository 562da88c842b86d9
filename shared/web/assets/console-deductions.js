// The local ledger of deductions.
import { demand } from "./api.js";
import { isAdmin, keyName, ownKey, stateBadge, tabs, when } from "./console-kit.js";
import { invoiceOf, linkTo, ownReference } from "./console-links.js";
import { dayInputs, filteredList, stateChoice } from "./console-lists.js";
import { h } from "./dom.js";
import { whyItFailed, wordsFor } from "./explain.js";
import { formDialog, input, isRepeat, pointsOf, sendOnce } from "./forms.js";
import { button, toast } from "./ui.js";
import { number, t } from "./words.js";

/** @import {States, View} from "./console-kit.js" */
/** @typedef {import("./api.js").Schemas["LedgerRow"]} Deduction */

export const pointTabs = () => tabs([
  ["#points", t("Integration", "Integrasi")],
  ["#deductions", t("Ledger", "Buku besar")],
  ["#reversals", t("Given back", "Pengembalian")],
  ["#reconciliation", t("Reconciliation", "Rekonsiliasi")],
  ["#contract", t("Contract", "Kontrak")],
]);

/** @type {States} */
const deductionStates = {
  deducted: ["good", t("Deducted", "Dipotong")],
  running: ["warn", t("Running", "Berjalan")],
  unknown: ["bad", t("Unknown", "Belum pasti")],
  refused: ["", t("Refused", "Ditolak")],
  not_sent: ["", t("Not sent", "Tidak terkirim")],
  voided: ["", t("Voided", "Dibatalkan")],
};

/** @type {States} */
const returnStates = { pending: ["warn", t("Pending", "Menunggu")], done: ["good", t("Returned", "Dikembalikan")], refused: ["", t("Nothing to return", "Tidak ada yang dikembalikan")] };

const reasonInput = () => input(t("Reason", "Alasan"), "reason", { maxlength: 200 });

/**
 * The points that no return has claimed, counted in hundredths so that they are exact.
 * @param {Deduction} deduction
 */
const pointsLeft = ({ cp, returns }) => returns.reduce((left, part) => left - Math.round(part.cp * 100), Math.round(cp * 100)) / 100;

/**
 * @param {View} view
 * @param {Response} reply
 */
async function showGivenBack(view, reply) {
  if (reply.status === 202) toast("warn", t("The AS/400 has not answered. Lunas will see it through.", "AS/400 belum menjawab. Lunas akan menuntaskannya."));
  await view.reload();
}

/**
 * @param {View} view
 * @param {Deduction} deduction
 */
function askVoid(view, deduction) {
  const { memberId, ref } = deduction;
  const left = number(pointsLeft(deduction));
  formDialog(t("Void the deduction", "Batalkan potongan"), [
    h("p", {}, t(`Give ${left} CP back to ${memberId}? A void is final.`, `Kembalikan ${left} CP ke ${memberId}? Pembatalan bersifat final.`)),
    reasonInput(),
  ], t("Void", "Batalkan potongan"), async (value) => showGivenBack(view, await demand("POST", "/api/as400/void-cp", { memberId, ref, reason: value("reason") })));
}

/**
 * @param {View} view
 * @param {Deduction} deduction
 */
function askReturn(view, deduction) {
  const { memberId, ref } = deduction;
  const left = number(pointsLeft(deduction));
  formDialog(t("Return part of the points", "Kembalikan sebagian poin"), [
    input(t("Points (CP)", "Poin (CP)"), "cp", { required: true, inputmode: "decimal" }, t(`At most ${left}, to ${memberId}.`, `Paling banyak ${left}, ke ${memberId}.`)),
    reasonInput(),
  ], t("Give back", "Kembalikan"), async (value) => {
    const cp = pointsOf(value("cp"));
    const { reply } = await sendOnce(`return:${ref}`, "/api/as400/return-cp", (returnRef) => ({ memberId, ref, returnRef, cp, reason: value("reason") }));
    if (isRepeat(reply)) toast("warn", wordsFor("earlier_try_stands"));
    await showGivenBack(view, reply);
  });
}

/**
 * @param {View} view
 * @param {Deduction} deduction
 */
function askRuleOut(view, { ref }) {
  formDialog(t("Rule out the lost call", "Tutup panggilan yang hilang"), [
    h("p", {}, t(
      "First have the AS/400's team make sure that no call for this member is still waiting. If one is, the points can move twice.",
      "Minta tim AS/400 memastikan dulu bahwa tidak ada panggilan untuk mitra ini yang masih menunggu. Jika masih ada, poin dapat berpindah dua kali.")),
    input(t("Who made sure, and how", "Siapa yang memastikan, dan caranya"), "note", { required: true, maxlength: 200 }),
  ], t("No call is waiting", "Tidak ada panggilan yang menunggu"), async (value) => {
    await demand("POST", "/api/as400/deduction/resolve", { ref, note: value("note") });
    await view.reload();
  });
}

/**
 * @param {View} view
 * @param {Deduction} row
 */
const ruleOut = (view, row) => isAdmin() && (row.status === "unknown" || row.returns.some((part) => part.status === "pending")) &&
  button(t("Rule out", "Tutup panggilan"), () => askRuleOut(view, row), { class: "small" });

/**
 * @param {View} view
 * @param {Deduction} row
 */
const actions = (view, row) => isAdmin() && !row.ownerId && !row.voidedAt && [
  row.status === "deducted" && pointsLeft(row) > 0 && button(t("Return part", "Retur sebagian"), () => askReturn(view, row), { class: "small" }),
  " ",
  (row.status === "deducted" || row.status === "unknown") && button(t("Void", "Batalkan"), () => askVoid(view, row), { class: "small" }),
];

/** @param {(string | null)[]} parts */
export const details = (...parts) => h("small", {}, parts.filter(Boolean).join(" · "));

/** @param {Deduction} row */
const standing = (row) => [
  h("div", {}, stateBadge(deductionStates, row.status), " ", details(keyName(row.voidedBy), row.voidReason), whyItFailed(row.cause, row.reason)),
  ...row.returns.map((part) => h("div", {}, stateBadge(returnStates, part.status), " ", details(`${number(part.cp)} CP`, keyName(part.by), part.reason))),
];

/** A key that is confined to a store sees its outlet's deductions, whose invoices may be other stores'. */
function referenceOf(/** @type {Deduction} */ { ref }) {
  if (!invoiceOf(ref)) return ownReference(ref) ?? t("From the console", "Dari konsol");
  return ownKey.scopeId ? t("For an invoice", "Untuk tagihan") : linkTo(ref);
}

/** @param {View} view */
export default (view) => [pointTabs(), h("section", { class: "card" }, filteredList(view, {
  path: "/api/as400/ledger",
  file: "points",
  fields: [
    input(t("Invoice or reference", "Faktur atau rujukan"), "search", { maxlength: 128, placeholder: t("Or part of it", "Boleh sebagian") }),
    input(t("Whole reference", "Rujukan lengkap"), "ref", { maxlength: 128 }),
    input(t("Member", "Mitra"), "memberId"), input("Outlet", "outlet"), stateChoice("status", deductionStates), dayInputs(),
  ],
  columns: [
    { label: t("Member", "Mitra"), cell: (/** @type {Deduction} */ row) => h("b", {}, row.memberId) },
    { label: "CP", amount: true, cell: (row) => number(row.cp) },
    { label: "Status", cell: standing },
    { label: t("Reference", "Rujukan"), cell: (row) => [referenceOf(row), h("br"), details(row.invoiceNo, row.outlet, row.cashier)] },
    { label: t("Time", "Waktu"), cell: (row) => when(row.at) },
    { label: t("Left", "Sisa"), amount: true, cell: (row) => row.balance !== null && number(row.balance) },
    { label: t("Response", "Waktu tanggap"), amount: true, cell: (row) => row.responseMs !== null && `${row.responseMs} ms` },
    { label: "", amount: true, cell: (row) => [...(actions(view, row) || []), " ", ruleOut(view, row)] },
  ],
  whenEmpty: t("No deductions found.", "Tidak ada potongan poin."),
}))];
