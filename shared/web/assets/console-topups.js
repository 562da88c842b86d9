// Every account's top-ups.
import { accountTabs } from "./console-accounts.js";
import { accountLink } from "./console-links.js";
import { dayInputs, filteredList } from "./console-lists.js";
import { paymentColumns } from "./console-payments.js";
import { h } from "./dom.js";
import { input } from "./forms.js";
import { t } from "./words.js";

/** @param {import("./console-kit.js").View} view */
export default (view) => [accountTabs(), h("section", { class: "card" }, filteredList(view, {
  path: "/api/topups",
  file: "topups",
  fields: [input(t("Account", "Akun"), "accountId"), input(t("Amount", "Nominal"), "search", { inputmode: "numeric" }), dayInputs()],
  columns: paymentColumns(view, { label: t("Account", "Akun"), cell: (topUp) => accountLink(topUp.accountId) }),
  whenEmpty: t("No top-ups found.", "Tidak ada riwayat isi saldo."),
}))];
