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

/** How much less came than was asked, if a person accepted that. Leaving off the suffix is not paying short. */
export const shortBy = (/** @type {Payment} */ { paidAmount, requestedAmount, totalAmount }) =>
  paidAmount !== null && paidAmount < (totalAmount ?? Infinity) ? Math.max(0, requestedAmount - paidAmount) : 0;

/** The amount that stands for a payment: what came, or else what is asked. */
export const headline = (/** @type {Payment} */ payment) => payment.paidAmount ?? payment.totalAmount ?? payment.requestedAmount;

/** What a top-up adds to the balance. */
export const creditOf = (/** @type {Payment} */ topUp) => topUp.requestedAmount - shortBy(topUp);
