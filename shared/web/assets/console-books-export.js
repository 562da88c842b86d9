// The journal as a file for the accountant, with the merchant's own account codes.
import { call, withQuery } from "./api.js";
import { accountName, accountNames } from "./console-books-accounts.js";
import { card, isAdmin, muted } from "./console-kit.js";
import { save } from "./console-lists.js";
import { storeChoice } from "./console-stores.js";
import { h } from "./dom.js";
import { checkbox, formDialog, input } from "./forms.js";
import { button, field, form, select } from "./ui.js";
import { t } from "./words.js";

/** @import {Schemas} from "./api.js" */
/** @import {View} from "./console-kit.js" */

/**
 * @param {View} view
 * @param {Schemas["BooksView"]} books
 * @param {Schemas["ScopeView"][]} stores
 */
function askForCodes(view, books, stores) {
  const accounts = [...Object.keys(accountNames), ...(stores.length > 1 ? stores.map(({ id }) => `clearing:${id}`) : [])];
  const codeOf = (/** @type {string} */ account) => books.codes[account] ?? "";
  formDialog(t("Account codes", "Kode akun"), [
    muted(t("As in your accounting package, such as 4-1000. Exports then carry them.", "Sesuai aplikasi akuntansi Anda, misalnya 4-1000. Kode ini ikut dalam ekspor.")),
    h("div", { class: "pairs" }, accounts.map((account) => input(accountName(account, stores), account, { value: codeOf(account), maxlength: 20, pattern: "[A-Za-z0-9][A-Za-z0-9.\\/_\\-]*" }))),
    input(t("Xero's name for the rate without tax", "Nama tarif tanpa pajak di Xero"), "xeroTaxRate", { value: books.xeroTaxRate, required: true, maxlength: 100 }),
  ], t("Save", "Simpan"), async (value) => {
    const changed = accounts.filter((account) => value(account) !== codeOf(account));
    const xeroTaxRate = value("xeroTaxRate") === books.xeroTaxRate ? undefined : value("xeroTaxRate");
    await call("PATCH", "/api/books", { codes: Object.fromEntries(changed.map((account) => [account, value(account)])), xeroTaxRate });
    await view.reload();
  });
}

/**
 * @param {View} view
 * @param {Schemas["BooksView"]} books
 * @param {Schemas["ScopeView"][]} stores
 * @param {() => Record<string, string>} span from and to, as they are chosen at the moment
 */
export const exportsCard = (view, books, stores, span) =>
  card(t("Export the journal", "Ekspor jurnal"), isAdmin() && button(t("Account codes", "Kode akun"), () => askForCodes(view, books, stores), { class: "small" }), form([
    h("div", { class: "pairs" },
      field("Format", select({ name: "format" }, [["csv", t("Debit and credit (CSV)", "Debit dan kredit (CSV)")], ["xero", "Xero (CSV)"], ["hledger", "hledger"]])),
      storeChoice(stores),
    ),
    checkbox(t("One summary entry for each day and store", "Satu jurnal ringkasan per hari dan toko"), "summary"),
  ], t("Export the chosen days", "Ekspor rentang terpilih"), (value) => {
    const { from, to } = span();
    const format = value("format");
    const name = ["lunas", format === "xero" ? "xero" : t("journal", "jurnal"), from, to].filter(Boolean).join("-");
    return save(withQuery("/api/books/entries", { from, to, format, scopeId: value("scopeId"), summary: value("summary") && "true", parts: "true" }), `${name}.${format === "hledger" ? "journal" : "csv"}`);
  }));
