package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"lunas/shared/sandbox/sandboxtest"
)

type J = sandboxtest.JSON

// markup runs a script if a page ever takes it for HTML.
const markup = `<img src=x onerror=alert(1)>"'&amp;`

// noteToasts keeps what each toast said, since a busy machine may not look before it has gone.
const noteToasts = `window.toasted = "";
	new MutationObserver((changes) => {
		for (const { target, addedNodes } of changes) if (target.id === "toasts") addedNodes.forEach((toast) => (toasted += toast.textContent));
	}).observe(document, { childList: true, subtree: true })`

// chromium is one browser for all the tests, or nil where none is installed.
var chromium context.Context

func TestMain(m *testing.M) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		os.Exit(m.Run())
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(2*time.Minute),
	)...)
	chromium, _ = chromedp.NewContext(allocator)
	if err := chromedp.Do(chromium); err != nil {
		panic(err)
	}
	code := m.Run()
	stop()
	os.Exit(code)
}

// tab is a phone-sized window. A script error or a breach of the page's policy fails the test.
type tab struct {
	t   testing.TB
	ctx context.Context
}

func newTab(t testing.TB) tab {
	t.Helper()
	if chromium == nil {
		t.Skip("chromium is not on PATH")
	}
	ctx, closeTab := chromedp.NewContext(chromium, chromedp.WithNewBrowserContext())
	b := tab{t, ctx}
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(phoneWidth, phoneHeight)); err != nil {
		t.Fatal(err)
	}
	if _, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: noteToasts}); err != nil {
		t.Fatal(err)
	}
	var watching sync.WaitGroup
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Exception != nil || message.Source == "security") {
				t.Errorf("the page reported: %s", message.Text)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		watching.Wait()
	})
	return b
}

func run[T any](b tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 30*time.Second)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("%v; the page shows:\n%s", err, b.text())
	}
	return result
}

func (b tab) open(address string) tab {
	b.t.Helper()
	run(b, chromedp.Navigate(address))
	return b
}

func (b tab) text() string {
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.body?.innerText ?? ""`))
	return text
}

// until waits for a browser, which has its own clock.
func (b tab) until(what string, holds func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("waited in vain for %s; the page shows:\n%s", what, b.text())
		}
	}
}

func (b tab) untilTrue(expression string) {
	b.t.Helper()
	b.until(expression, func() bool {
		holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		return holds
	})
}

func (b tab) sees(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until(fmt.Sprintf("%q", text), func() bool { return strings.Contains(b.text(), text) })
	}
}

func (b tab) wasTold(toast string) {
	b.t.Helper()
	b.untilTrue(fmt.Sprintf("toasted.includes(%q)", toast))
}

// find waits for the first visible element with those words, in the topmost dialog if one is open.
// A busy button in the page's heading may be about to open one.
func (b tab) find(selector, words string) string {
	b.t.Helper()
	element := fmt.Sprintf(`[...([...document.querySelectorAll("dialog[open]")].pop() ?? document.querySelector(".heading [aria-busy]") ?? document).querySelectorAll(%q)]
		.find((e) => e.checkVisibility() && !e.disabled && e.ariaBusy !== "true" && e.innerText.trim().startsWith(%q))`, selector, words)
	b.untilTrue(element)
	return element
}

// press works a button, link or summary by its words. It must be one that the keyboard reaches.
func (b tab) press(words string) {
	b.t.Helper()
	b.untilTrue(`((e) => (e.focus(), e.tabIndex >= 0 && e === document.activeElement && (e.click(), true)))(` + b.find("button, a, summary", words) + ")")
}

// fill gives a field a value, by its label.
func (b tab) fill(label, value string) {
	b.t.Helper()
	b.untilTrue(fmt.Sprintf(`Object.assign(%s.control, {value: %q}).dispatchEvent(new Event("input", {bubbles: true}))`, b.find("label", label), value))
}
