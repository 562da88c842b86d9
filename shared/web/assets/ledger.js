// What the customer's page and the console both say of a ledger's entry.
import { rupiah, t } from "./words.js";

/** @typedef {import("./api.js").Schemas["EntryView"]} Entry */

const entryNames = {
  topup: t("Top-up", "Isi saldo"),
  hold: t("Held", "Ditahan"),
  capture: t("Purchase", "Pembelian"),
  release: t("Released", "Dilepas"),
  adjustment: t("Adjustment", "Penyesuaian"),
  refund: t("Refund", "Pengembalian"),
  debit: t("Top-up taken back", "Isi saldo ditarik kembali"),
};

export const entryName = (/** @type {Entry} */ { type, description }) => (description ? `${entryNames[type]}: ${description}` : entryNames[type]);

/** A hold or a release changes no balance, so it has no sign. */
export const entryAmount = (/** @type {Entry} */ { amount, change }) => (change > 0 ? `+${rupiah(change)}` : rupiah(change || amount));
