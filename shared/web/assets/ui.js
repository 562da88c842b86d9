// The controls that the pages share.
import { call, withQuery } from "./api.js";
import { fill, h } from "./dom.js";
import { explain } from "./explain.js";
import { poll } from "./poll.js";
import { redraw } from "./redraw.js";
import { t } from "./words.js";

/** @import {Page} from "./api.js" */
/** @import {Attributes, Child} from "./dom.js" */
/** @typedef {"good" | "warn" | "bad" | ""} Tone */

/**
 * @param {Tone} tone
 * @param {string} text
 */
export const badge = (tone, text) => h("span", { class: `badge ${tone}` }, text);

/**
 * @param {Tone} tone
 * @param {Child[]} children
 */
export const notice = (tone, ...children) => h("p", { class: `notice ${tone}`, role: tone === "bad" && "alert" }, ...children);

/**
 * Says something briefly, to screen readers too.
 * @param {Tone} tone
 * @param {string} text
 */
export function toast(tone, text) {
  const shown = h("p", { class: `notice ${tone}` }, text);
  document.getElementById("toasts")?.append(shown);
  setTimeout(() => shown.remove(), tone === "bad" ? 8000 : 4000);
}

/** It may come after a quick answer, or land on a dialog that the first tap has just opened. */
const isSecondTap = (/** @type {MouseEvent} */ click) => click.detail > 1;

/**
 * Runs an act unless the control's last one is still running, so that a double tap acts once.
 * The control is not disabled, because that would take the keyboard's focus from it.
 * @param {HTMLElement} control
 * @param {() => unknown} act
 * @param {(failure: unknown) => void} onFailure
 */
async function once(control, act, onFailure) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await act();
  } catch (failure) {
    onFailure(failure);
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/**
 * @param {string} label
 * @param {() => unknown} act
 * @param {Attributes} [attributes]
 */
export function button(label, act, attributes = {}) {
  const made = h("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", (event) => isSecondTap(event) || once(made, act, (failure) => toast("bad", explain(failure))));
  return made;
}

/**
 * It answers in its own words, because a toast is not read out from behind a dialog.
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const made = button(label, async () => {
    await navigator.clipboard.writeText(text);
    made.textContent = t("Copied", "Tersalin");
    setTimeout(() => (made.textContent = label), 2000);
  }, { class: "small", "aria-live": "polite", hidden: !navigator.clipboard });
  return made;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export const field = (label, control, hint) => h("label", { class: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));

/**
 * @param {Attributes} attributes
 * @param {[value: string, label: string][]} options
 * @param {string} [chosen]
 */
export const select = (attributes, options, chosen) => h("select", attributes, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

/**
 * A form that shows why it failed, and keeps what was typed.
 * @param {Child[]} fields
 * @param {string} submitLabel
 * @param {(value: (name: string) => string, form: HTMLFormElement) => unknown} submit
 */
export function form(fields, submitLabel, submit) {
  const problem = h("div");
  const sender = h("button", { class: "primary" }, submitLabel);
  sender.addEventListener("click", (event) => isSecondTap(event) && event.preventDefault());
  const made = h("form", { class: "stack" }, ...fields, problem, h("p", { class: "actions" }, sender));
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    const values = new FormData(made);
    fill(problem);
    once(sender, () => submit((name) => String(values.get(name) ?? "").trim(), made), (failure) => fill(problem, notice("bad", explain(failure, made))));
  });
  return made;
}

/**
 * Opens a modal dialog, which goes away when it is closed.
 * @param {string} title
 * @param {Child[]} children
 */
export function dialog(title, ...children) {
  const made = h("dialog", { "aria-label": title });
  made.addEventListener("close", () => made.remove());
  const close = h("button", { type: "button", class: "close", "aria-label": t("Close", "Tutup"), onclick: () => made.close() }, "×");
  fill(made, h("h2", {}, title), ...children, close);
  document.body.append(made);
  made.showModal();
  return made;
}

/**
 * Asks before an act that cannot be undone.
 * @param {string} question
 * @param {string} yesLabel
 * @returns {Promise<boolean>}
 */
export const confirmed = (question, yesLabel) =>
  new Promise((resolve) => {
    const asking = dialog(question, h("p", { class: "actions" },
      button(t("Go back", "Kembali"), () => asking.close()),
      button(yesLabel, () => asking.close("yes"), { class: "primary" }),
    ));
    asking.addEventListener("close", () => resolve(asking.returnValue === "yes"));
  });

export const loading = () => h("p", { class: "empty" }, t("Loading…", "Memuat…"));

/**
 * @param {unknown} failure
 * @param {() => unknown} again
 */
export const tryAgain = (failure, again) => notice("bad", explain(failure), " ", button(t("Try again", "Coba lagi"), again, { class: "small" }));

/**
 * Polls, after a first wait, and returns a warning that shows while that fails.
 * @param {Parameters<typeof poll>[0]} read
 * @param {number} everyMs
 * @param {AbortSignal} signal
 */
export function following(read, everyMs, signal) {
  const stale = notice("warn", t("This could not be read again, and may be out of date. Still trying…", "Data gagal diperbarui dan mungkin sudah usang. Masih mencoba…"));
  stale.hidden = true;
  setTimeout(() => poll(read, { everyMs, signal, onTrouble: (troubled) => (stale.hidden = !troubled) }), everyMs);
  return stale;
}

/**
 * A part of the page that loads its content, and offers another try if that fails.
 * Reloading keeps the old content until the new has come.
 * @param {() => Promise<Child>} load
 */
export function loaded(load) {
  const element = h("div", { class: "stack" }, loading());
  let latest = 0;
  async function reload() {
    const mine = ++latest;
    const content = await load().catch((failure) => tryAgain(failure, reload));
    if (mine === latest) redraw(element, content);
  }
  reload();
  return { element, reload };
}

/** @template Item @typedef {{label: string, cell: (item: Item) => Child, amount?: boolean}} Column */

/**
 * A table, which becomes a stack of cards on a narrow screen.
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {Item[]} items
 */
export const table = (columns, items) =>
  h("table", {},
    h("thead", {}, h("tr", {}, columns.map((column) => h("th", { scope: "col", class: column.amount && "amount" }, column.label || h("span", { class: "unseen" }, t("Actions", "Tindakan")))))),
    h("tbody", {}, items.map((item) => h("tr", {}, columns.map((column) => h("td", { "data-label": column.label, class: column.amount && "amount" }, h("div", {}, column.cell(item))))))),
  );

const FOLLOW_LIST_EVERY_MS = 10_000;
/** A search may pass over many rows, and so answer with empty pages. After this many, the reader decides whether to go on. */
const MOST_EMPTY_PAGES = 10;

/**
 * Reads on from a list's cursor until it has that many items, or ends.
 * @template Item
 * @param {string} address
 * @param {number} wanted
 * @param {Page<Item>} [soFar]
 */
async function readAtLeast(address, wanted, soFar) {
  let { items, nextCursor } = soFar ?? { items: /** @type {Item[]} */ ([]), nextCursor: null };
  let empty = 0;
  do {
    /** @type {Page<Item>} */
    const page = await call("GET", withQuery(address, { cursor: nextCursor }));
    [items, nextCursor] = [items.concat(page.items), page.nextCursor];
    if (page.items.length === 0) empty++;
  } while (nextCursor && items.length < wanted && empty < MOST_EMPTY_PAGES);
  return { items, nextCursor };
}

/**
 * What each list of this page last showed, and how far it was opened, so that drawing the page again does not fold it.
 * @type {Map<string, {page: Page<unknown>, wanted: number}>}
 */
const listed = new Map();
for (const leaving of ["hashchange", "signedout"]) addEventListener(leaving, () => listed.clear());

/**
 * One of the API's lists as a table, with a button for each further page. Reading it again keeps those pages.
 * @template Item
 * @param {() => string} path
 * @param {Column<Item>[]} columns
 * @param {string} whenEmpty
 * @param {{signal?: AbortSignal}} [options] It follows the server until `signal` aborts.
 */
export function list(path, columns, whenEmpty, { signal } = {}) {
  const body = h("div", { class: "stack" }, loading());
  let [latest, drawn, failed] = [0, "", false];

  /** @param {string} address @param {Page<Item>} page */
  function draw(address, page) {
    if (drawn === JSON.stringify([address, page])) return;
    drawn = JSON.stringify([address, page]);
    redraw(body,
      page.items.length > 0 ? table(columns, page.items) : h("p", { class: "empty" }, page.nextCursor ? t("Nothing among the newest.", "Tidak ada di antara yang terbaru.") : whenEmpty),
      page.nextCursor && button(t("Show more", "Tampilkan lagi"), () => read(address, page.items.length + 1, page)),
    );
  }

  /** @param {string} address @param {number} wanted @param {Page<Item>} [soFar] */
  async function read(address, wanted, soFar) {
    const mine = ++latest;
    if (soFar) listed.set(address, { page: soFar, wanted });
    const page = await readAtLeast(address, wanted, soFar).catch((failure) => (mine === latest ? Promise.reject(failure) : null));
    if (!page || mine !== latest) return;
    listed.set(address, { page, wanted });
    draw(address, page);
  }

  async function reload() {
    try {
      const address = path();
      const before = listed.get(address);
      if (before && !drawn) draw(address, /** @type {Page<Item>} */ (before.page));
      await read(address, before?.wanted ?? 1);
      failed = false;
    } catch (failure) {
      [drawn, failed] = ["a failure", true];
      redraw(body, tryAgain(failure, reload));
    }
  }

  async function follow() {
    if (!failed) await read(path(), listed.get(path())?.wanted ?? 1);
    return true;
  }

  reload();
  return { element: h("div", { class: "stack" }, signal && following(follow, FOLLOW_LIST_EVERY_MS, signal), body), reload };
}
