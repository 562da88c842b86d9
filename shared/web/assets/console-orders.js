// Every account's orders, as they were last known.
import { url } from "./api.js";
import { rowLink, stateBadge, when } from "./console-kit.js";
import { accountLink } from "./console-links.js";
import { choice, dayInputs, filteredList, stateChoice } from "./console-lists.js";
import { smsButton } from "./console-play.js";
import { h } from "./dom.js";
import { input } from "./forms.js";
import { badge } from "./ui.js";
import { rupiah, t } from "./words.js";

/** @import {States, View} from "./console-kit.js" */
/** @typedef {import("./api.js").Schemas["OrderView"]} Order */

/** @type {States} */
const orderStates = {
  waiting: ["warn", t("Waiting", "Menunggu")],
  completed: ["good", t("Completed", "Selesai")],
  cancelled: ["", t("Cancelled", "Dibatalkan")],
  expired: ["", t("Expired", "Kedaluwarsa")],
  failed: ["bad", t("Failed", "Gagal")],
};

/** @param {Order} order */
export function orderBadge(order) {
  if (order.backOffice?.unresolved) return badge("bad", t("Outcome unknown", "Hasil belum pasti"));
  return order.canComplete ? badge("good", t("SMS received", "SMS diterima")) : stateBadge(orderStates, order.status);
}

export const phoneOf = (/** @type {Order} */ order) => (order.isPreparing ? t("Being prepared", "Sedang disiapkan") : order.phone && `+${order.phone}`);

/**
 * @param {View} view
 * @returns {import("./ui.js").Column<Order>[]}
 */
export const orderColumns = (view) => [
  { label: t("Service", "Layanan"), cell: (order) => rowLink(url`#orders/${order.id}`, order.name) },
  { label: "Status", cell: (order) => h("div", { class: "actions" }, orderBadge(order), smsButton(view, order)) },
  { label: t("Price", "Harga"), amount: true, cell: (order) => rupiah(order.price) },
];

/** @param {View} view */
export default (view) => h("section", { class: "card" }, filteredList(view, {
  path: "/api/orders",
  file: "orders",
  fields: [input(t("Account", "Akun"), "accountId"), stateChoice("status", orderStates), choice(t("Outcome", "Hasil"), "unresolved", [["true", t("Unknown", "Belum pasti")]]), dayInputs()],
  columns: [
    ...orderColumns(view),
    { label: t("Number", "Nomor"), amount: true, cell: phoneOf },
    { label: t("Account", "Akun"), cell: (order) => accountLink(order.accountId) },
    { label: t("Created", "Dibuat"), cell: (order) => when(order.createdAt) },
  ],
  whenEmpty: t("No orders found. Customers order from their own page, which opens from their account.", "Tidak ada pesanan. Pelanggan memesan dari halamannya sendiri, yang dibuka dari akunnya."),
}));
