// Makes one call with Midtrans's own client. The call comes on standard input, and its result goes to standard output.
const { readFileSync } = require("node:fs");
const { SnapBi, SnapBiConfig } = require("midtrans-client");

/** @type {{url: string, config: object, method: string, externalId: string, body: object, notification: {path: string, timestamp: string, signature: string, body: string}}} */
const { url, config, method, externalId, body, notification } = JSON.parse(readFileSync(0, "utf8"));

// Both of its addresses are replaced before it can call either.
Object.assign(SnapBiConfig, config, { SNAP_BI_SANDBOX_BASE_URL: url, SNAP_BI_PRODUCTION_BASE_URL: url });
if (new URL(SnapBiConfig.getBaseUrl()).hostname !== "127.0.0.1") throw new Error("the client is not pointed at loopback");

const verify = () =>
  SnapBi.notification()
    .withNotificationUrlPath(notification.path)
    .withTimeStamp(notification.timestamp)
    .withSignature(notification.signature)
    .withNotificationPayload(JSON.parse(notification.body))
    .isWebhookNotificationVerified();

Promise.resolve(method === "verify" ? verify() : SnapBi.qris().withTimeout(10_000).withBody(body)[method](externalId))
  .then((result) => console.log(JSON.stringify(result)));
