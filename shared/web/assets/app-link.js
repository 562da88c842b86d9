// The link that signs a customer in, and what they are told as it ends.
import { call, Rejection, serverNow, session } from "./api.js";
import { orderCard } from "./app-order.js";
import { h } from "./dom.js";
import { loaded, notice } from "./ui.js";
import { t, time } from "./words.js";

/** @import {Page, Schemas} from "./api.js" */
/** @typedef {{accountId: string, endsAt: number}} Link */

/** A number waits for its SMS about this long. */
const WARN_BEFORE_MS = 20 * 60_000;

/**
 * What the token says of itself. The server checks it on every call.
 * @returns {Link | null}
 */
export function readLink() {
  try {
    const claims = (session.key() ?? "").split(".")[1].replace(/-/g, "+").replace(/_/g, "/");
    const { sub, exp } = JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(claims), (byte) => byte.charCodeAt(0))));
    return { accountId: String(sub), endsAt: exp * 1000 };
  } catch {
    return null;
  }
}

export const endsSoon = (/** @type {Link} */ link) => serverNow() > link.endsAt - WARN_BEFORE_MS;

export const endWarning = (/** @type {Link} */ link) =>
  endsSoon(link) && notice("warn", t(
    `This link ends at ${time(link.endsAt)} WIB. An order that is waiting then will still show its code here. For anything else, ask the store for a new link.`,
    `Tautan ini berakhir pukul ${time(link.endsAt)} WIB. Pesanan yang masih menunggu tetap menampilkan kodenya di sini. Untuk hal lain, minta tautan baru dari toko.`,
  ));

/**
 * The orders that were waiting when the link ended, which it may still read.
 * @param {AbortSignal} signal
 */
async function lastOrders(signal) {
  try {
    /** @type {Page<Schemas["OrderView"]>} */
    const { items } = await call("GET", "/api/orders");
    return items.map((order) => orderCard(order, signal));
  } catch (failure) {
    if (failure instanceof Rejection && failure.status === 401) return null;
    throw failure;
  }
}

/** @param {AbortSignal} signal */
export const endedPage = (signal) =>
  h("main", { class: "stack" },
    h("section", { class: "card" },
      h("h1", {}, t("Sign in from the store", "Masuk melalui toko")),
      notice("", t(
        "This page opens from a link that lasts an hour. Ask the store for a new one; your balance and your orders are safe.",
        "Halaman ini dibuka lewat tautan yang berlaku satu jam. Minta tautan baru dari toko; saldo dan pesanan Anda aman.",
      )),
    ),
    readLink() && loaded(() => lastOrders(signal)).element,
  );
