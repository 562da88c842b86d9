// Sends every form of the console's current page with one bad value after another, and returns what the page said.
async () => {
  const said = new Set();
  const hash = location.hash;
  const turn = () => new Promise((resolve) => setTimeout(resolve, 4));
  const note = (within) => within.querySelectorAll(".notice.bad").forEach((notice) => said.add(notice.textContent));
  const closeDialogs = () => document.querySelectorAll("dialog[open]").forEach((dialog) => dialog.close());

  /** Waits for a control's act, and agrees to any question that it asks. */
  async function finished(control) {
    do {
      await turn();
      document.querySelector("dialog[open] > .actions .primary")?.click();
    } while (control.hasAttribute("aria-busy"));
    note(document.getElementById("toasts"));
  }

  async function provoke(form) {
    const sender = form.querySelector("button.primary:not([type=button])");
    if (!sender) return;
    const typed = [...form.querySelectorAll("input, textarea")].filter((control) => ["text", "textarea", "url", "email", "tel", "password", "date"].includes(control.type));
    for (const choice of form.querySelectorAll("select[required]")) if (!choice.value) choice.selectedIndex = choice.length - 1;
    for (const control of typed) if (control.required && !control.value) control.value = control.inputMode ? "1000" : "uji";
    for (const control of typed) {
      const before = control.value;
      const bad = control.type === "date" ? ["", "1990-01-01", "2999-01-01"] : control.inputMode ? ["999999999999999", "9000000", "0"] : ["z".repeat(700), "z/ z\u0007", ""];
      for (const value of bad) {
        control.value = value;
        form.dispatchEvent(new Event("submit", { cancelable: true })); // past the browser's own checks
        await finished(sender);
        note(form);
      }
      control.value = before;
    }
  }

  // A form goes on working when its dialog has closed or its page has gone, so all are gathered first.
  const forms = [...document.querySelectorAll("main form")];
  const buttons = new Map([...document.querySelectorAll("main button[type=button]")].map((button) => [button.textContent, button]));
  for (const button of buttons.values()) {
    if (/^(Unduh|Ekspor|Salin|Cetak|Bayar sebagai)/.test(button.textContent)) continue; // these act at once
    button.click();
    for (let turns = 0; button.hasAttribute("aria-busy") && !document.querySelector("dialog[open]") && turns < 2000; turns++) await turn();
    forms.push(...document.querySelectorAll("dialog[open] form"));
    closeDialogs();
  }
  for (const form of forms) await provoke(form);
  closeDialogs();
  location.hash = hash;
  return [...said];
}
