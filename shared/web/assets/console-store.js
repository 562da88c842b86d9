// One store: its feed and its settings.
import { call, url } from "./api.js";
import { card, columns, facts, isAdmin, mayAct, muted, stateBadge, when } from "./console-kit.js";
import { statementCard } from "./console-statement.js";
import { credentialsOf, signInToGoPay, suffixes, suffixField, suffixLabel, tokenInputs } from "./console-store-setup.js";
import { feedStates, isBlind, providerNames } from "./console-stores.js";
import { h } from "./dom.js";
import { checkbox, formDialog, input } from "./forms.js";
import { button, confirmed, form, notice, toast } from "./ui.js";
import { number, t } from "./words.js";

/** @import {Schemas} from "./api.js" */
/** @import {View} from "./console-kit.js" */
/** @import {Store} from "./console-stores.js" */

/**
 * @param {View} view
 * @param {Schemas["ScopeChange"]} change
 */
async function update(view, change) {
  await call("PATCH", url`/api/scopes/${view.id}`, change);
  toast("good", t("Saved", "Tersimpan"));
  await view.reload();
}

/**
 * @param {View} view
 * @param {Store} store
 */
function feed(view, store) {
  const polled = store.provider !== "push";
  const registered = store.registeredProvider;
  const renew = () => formDialog(t("Renew the token", "Perbarui token"), tokenInputs(), t("Save", "Simpan"), (value) => update(view, { credentials: credentialsOf(value) }));
  const switchToPush = async () =>
    (await confirmed(t("Stop reading the feed? Payments will then be paid only by what a phone or program sends.", "Berhenti membaca mutasi? Setelah ini, pembayaran hanya bisa lunas lewat mutasi yang dikirim ponsel atau program."), t("Switch to push", "Beralih ke push"))) &&
    update(view, { provider: "push" });
  return card(t("Feed", "Mutasi"), stateBadge(feedStates, store.feed.state),
    isBlind(store) && notice("bad", t("Lunas cannot see this store's money, and refuses new payments if that lasts.", "Lunas tidak dapat melihat dana masuk toko ini. Jika berlanjut, pembayaran baru ditolak."), h("br"), h("code", {}, store.feed.error)),
    store.feed.gaps.map((gap) => notice("warn", t("The provider will not give these transactions. Import a statement that covers them: ", "Penyedia tidak memberikan mutasi berikut. Impor laporan transaksi yang mencakupnya: "), when(gap.from), " – ", when(gap.to))),
    facts([
      [t("Provider", "Penyedia"), providerNames[store.provider]],
      [t("Last read", "Terakhir terbaca"), store.feed.lastOkAt && when(store.feed.lastOkAt)],
      [t("Name in the QRIS", "Nama di QRIS"), `${store.merchantName}, ${store.merchantCity}`],
      ["NMID", store.nmid],
      [t("ID at the provider", "ID di penyedia"), [store.accountId, store.merchantId].filter(Boolean).join(" / ")],
      ["scopeId", h("code", {}, store.id)],
    ]),
    !polled && muted(t("Send its transactions or notifications with a feed key, made under API keys.", "Kirim mutasi atau notifikasinya dengan kunci pengirim mutasi, yang dibuat di Kunci API.")),
    isAdmin() && registered !== "push" && h("p", { class: "actions" }, polled
      ? [
        registered === "gopay" && button(t("Sign in with GoPay", "Masuk dengan GoPay"), () => signInToGoPay(view)),
        button(t("Renew the token", "Perbarui token"), renew),
        button(t("Switch to push", "Beralih ke push"), switchToPush),
      ]
      : button(t(`Read ${providerNames[registered]} again`, `Baca ${providerNames[registered]} lagi`), () => update(view, { provider: registered }))),
  );
}

const durations = /** @type {const} */ ([
  ["expirySeconds", t("A payment lasts (seconds)", "Masa berlaku pembayaran (detik)")],
  ["pollSeconds", t("Read the feed every (seconds)", "Baca mutasi setiap (detik)")],
  ["clockSkewSeconds", t("Clocks may differ by (seconds)", "Toleransi selisih jam (detik)")],
  ["reuseAfterSeconds", t("A used total rests (seconds)", "Jeda pakai ulang total (detik)")],
]);
const switches = /** @type {const} */ ([
  ["avoidRoundTotals", t("Avoid round totals, which walk-in buyers pay", "Hindari total bulat, yang biasa dibayar pembeli langsung")],
  ["counterSales", t("Count walk-in money as a counter sale", "Catat dana pembeli langsung sebagai penjualan di kasir")],
  ["settleLate", t("Let late money pay its expired payment", "Dana terlambat otomatis melunasi pembayaran yang kedaluwarsa")],
  ["keepStaticTag", t("Keep the QR marked as static", "Tetap tandai QR sebagai statis")],
  ["ignoreHeartbeats", t("Keep selling when the phone sends no heartbeat", "Tetap berjualan saat ponsel tidak mengirim heartbeat")],
]);

/**
 * @param {View} view
 * @param {Store} store
 */
const settings = (view, store) =>
  card(t("Settings", "Pengaturan"), null, isAdmin()
    ? form([
      input(t("Name", "Nama"), "name", { value: store.name, required: true, maxlength: 100 }),
      input(t("Name in notifications, if not the one in the QRIS", "Nama di notifikasi, jika berbeda dari nama di QRIS"), "notificationName", { value: store.settings.notificationName, maxlength: 100 }),
      suffixField(store.settings.suffix),
      h("div", { class: "pairs" }, durations.map(([name, label]) => input(label, name, { type: "number", min: 0, required: true, value: store.settings[name] }))),
      switches.map(([name, label]) => checkbox(label, name, { checked: store.settings[name] })),
    ], t("Save", "Simpan"), (value) => update(view, {
      name: value("name"),
      settings: Object.fromEntries([
        ...["notificationName", "suffix"].map((name) => [name, value(name)]),
        ...durations.map(([name]) => [name, Number(value(name))]),
        ...switches.map(([name]) => [name, Boolean(value(name))]),
      ]),
    }))
    : facts([
      [t("Name in notifications", "Nama di notifikasi"), store.settings.notificationName],
      [suffixLabel, suffixes[store.settings.suffix]],
      ...durations.map(([name, label]) => /** @type {[string, string]} */ ([label, number(store.settings[name])])),
      ...switches.map(([name, label]) => /** @type {[string, string]} */ ([label, store.settings[name] ? t("Yes", "Ya") : t("No", "Tidak")])),
    ]));

/** @param {Store} store */
async function archive(store) {
  if (!(await confirmed(t(`Archive ${store.name}? It will take no more payments. This cannot be undone.`, `Arsipkan ${store.name}? Toko tidak akan menerima pembayaran lagi. Ini tidak dapat dibatalkan.`), t("Archive", "Arsipkan")))) return;
  await call("DELETE", url`/api/scopes/${store.id}`);
  location.hash = "#stores";
}

/** @param {View} view */
export default async function showStore(view) {
  /** @type {Store} */
  const store = await call("GET", url`/api/scopes/${view.id}`);
  view.heading(store.name, isAdmin() && button(t("Archive", "Arsipkan"), () => archive(store), { class: "danger" }));
  return columns(h("div", { class: "stack" }, feed(view, store), mayAct() && statementCard(store.id)), settings(view, store));
}
