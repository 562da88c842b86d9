// The customers' accounts.
import { demand, url } from "./api.js";
import { mayAct, rowLink, tabs } from "./console-kit.js";
import { filteredList } from "./console-lists.js";
import { h } from "./dom.js";
import { formDialog, input } from "./forms.js";
import { button } from "./ui.js";
import { dateTime, rupiah, t } from "./words.js";

/** @typedef {import("./api.js").Schemas["AccountView"]} Account */

export const accountTabs = () => tabs([["#accounts", t("Accounts", "Akun")], ["#topups", t("Top-ups", "Isi saldo")]]);

export const askForAccount = () =>
  formDialog(t("New account", "Buat akun"), [
    input(t("Customer's ID", "ID pelanggan"), "id", { required: true, maxlength: 128, placeholder: "budi-01" }, t("The one that your own system uses.", "ID yang dipakai di sistem Anda sendiri.")),
    input(t("Name (optional)", "Nama (opsional)"), "name", { maxlength: 200 }),
  ], t("Create the account", "Simpan akun"), async (value) => {
    const reply = await demand("POST", "/api/accounts", { id: value("id"), name: value("name") });
    /** @type {Account} */
    const { id, name, createdAt } = await reply.json();
    if (reply.status === 200) {
      const holder = name ? `${id} (${name})` : id;
      throw new Error(t(
        `The account ${holder} has existed since ${dateTime(createdAt)}, so none was created. For another customer, choose another ID.`,
        `Akun ${holder} sudah ada sejak ${dateTime(createdAt)}, jadi tidak ada akun baru. Untuk pelanggan lain, pakai ID lain.`,
      ));
    }
    location.hash = url`#accounts/${id}`;
  });

/** @type {import("./ui.js").Column<Account>[]} */
const accountColumns = [
  { label: "ID", cell: (account) => rowLink(url`#accounts/${account.id}`, h("span", {}, account.id)) },
  { label: t("Name", "Nama"), cell: (account) => account.name },
  { label: t("Balance", "Saldo"), amount: true, cell: (account) => rupiah(account.balance) },
  { label: t("Held", "Ditahan"), amount: true, cell: (account) => rupiah(account.held) },
  { label: t("Available", "Tersedia"), amount: true, cell: (account) => rupiah(account.available) },
];

/** @param {import("./console-kit.js").View} view */
export default function accounts(view) {
  view.heading(t("Accounts", "Akun pelanggan"), mayAct() && button(t("New account", "Buat akun"), askForAccount, { class: "primary" }));
  return [accountTabs(), h("section", { class: "card" }, filteredList(view, {
    path: "/api/accounts",
    fields: [input(t("Name or ID", "Nama atau ID"), "search", { maxlength: 200, placeholder: t("Or part of it", "Boleh sebagian") })],
    columns: accountColumns,
    whenEmpty: t("No accounts found. An account holds a customer's balance, topped up by QRIS.", "Tidak ada akun. Akun menyimpan saldo pelanggan, yang diisi lewat QRIS."),
  }))];
}
