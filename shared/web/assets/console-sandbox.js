// The simulated world: who waits for a buyer or an SMS, the upstreams' faults and the clock.
import { call, newReference, serverNow, url } from "./api.js";
import { card, columns, live, muted, rows } from "./console-kit.js";
import { orderColumns } from "./console-orders.js";
import { paymentColumns } from "./console-payments.js";
import { play, readFaults } from "./console-play.js";
import { readStores, storeField } from "./console-stores.js";
import { h } from "./dom.js";
import { explain } from "./explain.js";
import { amountInput, amountOf } from "./forms.js";
import { button, field, form, select, toast } from "./ui.js";
import { dateTime, t } from "./words.js";

/** @import {Page} from "./api.js" */
/** @import {View} from "./console-kit.js" */
/** @import {Order} from "./console-orders.js" */
/** @import {Payment} from "./console-payments.js" */

/** @type {Record<string, string>} */
const upstreams = { feed: t("GoPay and ShopeePay", "GoPay dan ShopeePay"), acquirer: "Midtrans", as400: "AS/400", numbers: t("Number provider", "Penyedia nomor") };

/** @type {[string, string][]} */
const faults = [
  ["none", t("Works", "Normal")],
  ["down", t("Is down", "Mati")],
  ["slow", t("Takes 6 seconds", "Lambat 6 detik")],
  ["drop-reply", t("Acts, then drops the reply", "Memproses, lalu koneksi putus")],
  ["garbage", t("Answers with HTML", "Menjawab dengan HTML")],
  ["unauthorized", t("Rejects the credentials", "Menolak kredensial")],
  ["sold-out", t("Is sold out", "Stok habis")],
];

/**
 * @param {View} view
 * @param {import("./console-play.js").Fault} setting
 */
function faultField(view, { target, fault }) {
  const chosen = select({}, faults.filter(([name]) => name !== "sold-out" || target === "numbers"), fault);
  chosen.addEventListener("input", () => call("POST", "/sandbox/faults", { target, fault: chosen.value, delayMs: 6000 }).then(
    () => toast("good", `${upstreams[target]}: ${chosen.selectedOptions[0].text}`),
    (failure) => (toast("bad", explain(failure)), view.reload()),
  ));
  return field(upstreams[target], chosen);
}

/** @param {View} view */
function clock(view) {
  const now = h("p", { class: "clock" }, dateTime(serverNow()));
  const ticking = setInterval(() => (now.isConnected ? (now.textContent = dateTime(serverNow())) : clearInterval(ticking)), 1000);
  /** @type {[number, string][]} */
  const steps = [[120, t("+2 minutes", "+2 menit")], [600, t("+10 minutes", "+10 menit")], [3600, t("+1 hour", "+1 jam")], [86_400, t("+1 day", "+1 hari")]];
  return card(t("Move the clock", "Majukan jam"), null, now,
    muted(t("Whatever falls due is done at once. The clock cannot be moved back.", "Semua yang jatuh tempo langsung dikerjakan. Jam tidak dapat dimundurkan.")),
    h("p", { class: "actions" },
      steps.map(([advanceSeconds, label]) => button(label, () => play("clock", { advanceSeconds }).then(view.reload))),
      button(t("Run what is due", "Jalankan jadwal"), () => call("POST", "/sandbox/tick").then(view.reload)),
    ),
  );
}

/** @param {import("./console-stores.js").Store[]} stores */
const strayMoney = (stores) =>
  card(t("Pay any amount", "Bayar nominal bebas"), null,
    muted(t("As a buyer who types the amount. If it is no payment's total, it lands in the inbox.", "Seperti pembeli yang mengetik nominal sendiri. Jika tidak cocok dengan pembayaran mana pun, dana masuk ke kotak masuk.")),
    form([h("div", { class: "pairs" }, amountInput(), storeField(stores))], t("Pay", "Bayar"), async (value) => {
      const [scopeId, amount] = [value("scopeId"), amountOf(value("amount"))];
      if (stores.find(({ id }) => id === scopeId)?.provider === "push") await call("POST", url`/api/scopes/${scopeId}/transactions`, { transactions: [{ id: newReference(), amount }] });
      else await play("feed", { scopeId, amount });
      toast("good", t("The buyer has paid.", "Pembeli sudah membayar."));
    }),
  );

const readWaiting = () => /** @type {Promise<[Page<Payment>, Page<Payment>, Page<Order>]>} */ (
  Promise.all(["/api/payments?status=PENDING&limit=10", "/api/topups", "/api/orders?status=waiting&limit=10"].map((path) => call("GET", path)))
);

/** @param {View} view */
export default async function sandboxControls(view) {
  const [settings, stores, waiting] = await Promise.all([readFaults(), readStores(), live(view, {
    everyMs: 3000,
    read: readWaiting,
    draw: ([payments, topUps, orders]) => columns(
      card(t("Waiting for a buyer", "Menunggu pembeli"), null,
        rows(paymentColumns(view), [...topUps.items.filter(({ status }) => status === "PENDING"), ...payments.items], t("No payment or top-up is waiting.", "Tidak ada pembayaran atau isi saldo yang menunggu."))),
      card(t("Waiting for an SMS", "Menunggu SMS"), null, rows(orderColumns(view), orders.items, t("No order is waiting.", "Tidak ada pesanan yang menunggu."))),
    ),
  })]);
  return [waiting, columns(
    card(t("Break an upstream", "Simulasikan gangguan"), null, settings.map((setting) => faultField(view, setting))),
    clock(view),
  ), strayMoney(stores)];
}
