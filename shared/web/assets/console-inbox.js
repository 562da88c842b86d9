// The money that came in and paid for nothing.
import { call, demand, url } from "./api.js";
import { live, mayAct, muted, rowLink, rows, sayStillRecording, stateBadge, tabs, when } from "./console-kit.js";
import { readStoreLinks } from "./console-links.js";
import { h } from "./dom.js";
import { formDialog, input } from "./forms.js";
import { button, notice, toast } from "./ui.js";
import { dateTime, number, rupiah, t } from "./words.js";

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
  reversed: ["bad", t("Reversed", "Dana batal")],
  dismissed: ["", t("Dismissed", "Ditutup")],
  ignored: ["", t("Ignored", "Diabaikan")],
};

export const undecided = ["late", "duplicate", "unmatched"];

export const inboxTabs = () => tabs([["#inbox", t("To decide", "Perlu diputuskan")], ["#transactions", t("All transactions", "Semua mutasi")]]);

/**
 * @param {string} section
 * @param {(id: string) => import("./dom.js").Child} storeOf
 * @returns {import("./ui.js").Column<Transaction>[]}
 */
export const transactionColumns = (section, storeOf) => [
  { label: t("Amount", "Nominal"), cell: (row) => rowLink(url`#${section}/${row.id}`, rupiah(row.amount)) },
  { label: "Status", cell: (row) => stateBadge(outcomes, row.outcome) },
  { label: t("Store", "Toko"), cell: (row) => storeOf(row.scopeId) },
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

export const noteInput = () => input(t("Note (optional)", "Catatan (opsional)"), "note", { maxlength: 500 });

/** The two ways to close a row without a payment. */
export const closings = [
  {
    request: { sale: true },
    label: t("Count as a sale", "Catat sebagai penjualan"),
    effect: t("For a buyer who scanned the sticker on the counter. The money counts as takings.", "Untuk pembeli yang memindai stiker di kasir. Dananya dihitung sebagai pemasukan."),
  },
  {
    request: { dismiss: true },
    label: t("Dismiss", "Tutup tanpa mencocokkan"),
    effect: t("For what is no sale, such as a test or a promotion. It is left out of the takings.", "Untuk yang bukan penjualan, misalnya uji coba atau promosi. Tidak dihitung sebagai pemasukan."),
  },
];

/**
 * @param {View} view
 * @param {Transaction[]} chosen
 * @param {(typeof closings)[number]} closing
 */
function askToCloseMany(view, chosen, { request, label, effect }) {
  if (chosen.length === 0) throw new Error(t("Tick some rows first.", "Centang dulu beberapa baris."));
  const sum = rupiah(chosen.reduce((total, row) => total + row.amount, 0));
  const named = chosen.filter((row) => row.paymentId).length;
  const doubtful = chosen.filter((row) => row.doubtful).length;
  formDialog(t(`${label}: ${number(chosen.length)} ticked, ${sum}`, `${label}: ${number(chosen.length)} baris, ${sum}`), [
    muted(effect),
    named > 0 && notice("warn", t(`Meant for a payment, and perhaps owed to a buyer: ${number(named)}.`, `Ditujukan untuk suatu pembayaran, dan mungkin harus dikembalikan: ${number(named)}.`)),
    doubtful > 0 && notice("warn", t(`Not sure to be money: ${number(doubtful)}.`, `Belum pasti berupa dana masuk: ${number(doubtful)}.`)),
    noteInput(),
  ], label, async (value) => {
    const reply = await demand("POST", "/api/transactions/resolve", { ids: chosen.map((row) => row.id), ...request, note: value("note") });
    /** @type {Schemas["ResolvedMany"]} */
    const { items, rejected, waiting } = await reply.json();
    if (items.length) toast("good", t(`Done: ${number(items.length)}.`, `Selesai: ${number(items.length)}.`));
    if (rejected.length) toast("bad", t(`Left as they were, being already decided or without an amount: ${number(rejected.length)}.`, `Tidak diubah karena sudah diputuskan atau tanpa nominal: ${number(rejected.length)}.`));
    if (waiting.length) sayStillRecording();
    await view.reload();
  });
}

/**
 * The rows with a box to tick for each, and what can be done with those that are ticked.
 * @param {View} view
 * @param {Transaction[]} items
 * @param {Set<string>} ticked outlasts a redraw
 */
function ticking(view, items, ticked) {
  const boxes = new Map(items.map((row) => {
    const box = h("input", { type: "checkbox", checked: ticked.has(row.id), "aria-label": `${rupiah(row.amount)}, ${dateTime(row.time)}` });
    box.addEventListener("change", () => (box.checked ? ticked.add(row.id) : ticked.delete(row.id)));
    return [row, box];
  }));
  function tickWalkIns() {
    for (const [row, box] of boxes) {
      if (row.outcome !== "unmatched" || row.doubtful) continue;
      box.checked = true;
      ticked.add(row.id);
    }
  }
  return {
    column: { label: t("Tick", "Pilih"), cell: (/** @type {Transaction} */ row) => h("label", { class: "check" }, boxes.get(row)) },
    controls: h("p", { class: "actions" },
      button(t("Tick all unmatched", "Pilih semua yang belum cocok"), tickWalkIns, { class: "small" }),
      closings.map((closing) => button(closing.label, () => askToCloseMany(view, items.filter((row) => ticked.has(row.id)), closing), { class: "small" })),
    ),
  };
}

/** @param {View} view */
export default async function inbox(view) {
  const storeOf = await readStoreLinks();
  /** @type {Set<string>} */
  const ticked = new Set();
  return [inboxTabs(), await live(view, {
    everyMs: 15_000,
    read: readInbox,
    draw({ items, more }) {
      const shown = transactionColumns("inbox", storeOf);
      const many = mayAct() && items.length > 1 ? ticking(view, items, ticked) : null;
      return h("section", { class: "card" },
        items.length > 0 && muted(t("This money came in and paid for nothing. Open a row to match it to a payment, count it as a sale, or dismiss it.", "Dana ini sudah masuk, tetapi belum melunasi apa pun. Buka barisnya untuk mencocokkannya dengan pembayaran, mencatatnya sebagai penjualan, atau menutupnya.")),
        many?.controls,
        rows(many ? [...shown, many.column] : shown, items, t("Nothing to decide. Money that comes late, twice or with the wrong amount will wait here.", "Tidak ada yang perlu diputuskan. Dana yang terlambat, ganda, atau salah nominal akan menunggu di sini.")),
        more && notice("", t("Older rows appear as these are decided. “All transactions” lists them now.", "Baris yang lebih lama muncul setelah ini diputuskan. Semuanya ada di “Semua mutasi”.")),
      );
    },
  })];
}
