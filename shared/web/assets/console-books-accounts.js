// The journal's accounts, in the reader's words.
import { namesOf } from "./console-stores.js";
import { t } from "./words.js";

/** @type {Record<string, string>} */
export const accountNames = {
  clearing: t("With the provider", "Dana di penyedia"),
  bank: "Bank",
  cash: t("Cash", "Kas"),
  unapplied: t("Money that paid for nothing", "Dana belum dicocokkan"),
  wallets: t("Customers' wallets", "Saldo dompet pelanggan"),
  points: t("Points", "Poin"),
  sales: t("Sales", "Penjualan"),
  suffixes: t("Suffixes", "Kode unik"),
  other: t("Other income", "Pendapatan lain"),
  refunds: t("Refunds", "Pengembalian"),
  fees: t("Providers' fees", "Biaya penyedia (MDR)"),
  withheld: t("Kept out of payouts", "Potongan pencairan"),
  adjustments: t("Wallet adjustments", "Penyesuaian dompet"),
};

export const isClearing = (/** @type {string} */ account) => account.startsWith("clearing:");
export const storeOf = (/** @type {string} */ account) => account.slice("clearing:".length);

/**
 * @param {string} account
 * @param {import("./api.js").Schemas["ScopeView"][]} stores
 */
export const accountName = (account, stores) => (isClearing(account) ? `${accountNames.clearing}: ${namesOf(stores)(storeOf(account))}` : accountNames[account]);
