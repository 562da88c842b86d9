// What the customer's page and the console both know of a payment or a top-up.
import { postOnce } from "./forms.js";

/** @typedef {import("./api.js").Schemas["PaymentView"]} Payment */

export const isOpen = (/** @type {Payment} */ payment) => payment.status === "CREATING" || payment.status === "PENDING";

export const hasEnded = (/** @type {Payment} */ payment) => !isOpen(payment);

/** An expired payment is still paid by money that was sent in time and shows late. */
export const hasExpired = (/** @type {Payment} */ payment) => payment.status === "EXPIRED";

/**
 * @param {string} accountId
 * @param {number} amount
 */
export const postTopUp = (accountId, amount) => postOnce(`topup:${accountId}`, "/api/topups", { accountId, amount }, hasEnded);
