// Every row that a feed, a push or a statement has reported.
import { inboxTabs, outcomes, transactionColumns } from "./console-inbox.js";
import { storeLink } from "./console-links.js";
import { dayInputs, filteredList, stateChoice } from "./console-lists.js";
import { readStores, storeChoice } from "./console-stores.js";
import { h } from "./dom.js";
import { input } from "./forms.js";
import { t } from "./words.js";

/** @param {import("./console-kit.js").View} view */
export default async function transactions(view) {
  const stores = await readStores();
  return [inboxTabs(), h("section", { class: "card" }, filteredList(view, {
    path: "/api/transactions",
    file: "transactions",
    fields: [input(t("Amount", "Nominal"), "amount", { inputmode: "numeric" }), stateChoice("outcome", outcomes), storeChoice(stores), dayInputs()],
    columns: transactionColumns("transactions", (id) => storeLink(stores, id)),
    whenEmpty: t("No transactions found.", "Tidak ada mutasi."),
  }))];
}
