package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// The smallest phone that the pages are made for.
const phoneWidth, phoneHeight = 320, 568

// axe is axe-core's script, which `make test` installs where there is npm. It is empty otherwise.
var axe = sync.OnceValue(func() string {
	script, _ := os.ReadFile("../../.tools/axe/node_modules/axe-core/axe.min.js")
	return string(script)
})

func TestTheAccessibilityCheckFindsAFault(t *testing.T) {
	if axe() == "" {
		t.Skip("axe-core is not installed, so no page is checked for accessibility; make test installs it with npm")
	}
	b := newTab(t).open(`data:text/html,<html lang="en"><title>Form</title><main><h1>Form</h1><input></main>`)
	if faults := b.accessibilityFaults(); len(faults) != 1 {
		t.Errorf("a field without a label gave %q", faults)
	}
}

// accessibilityFaults are the page's breaches of WCAG 2.2 A and AA.
func (b tab) accessibilityFaults() []string {
	b.t.Helper()
	if !run(b, chromedp.Evaluate[bool](`"axe" in window`)) {
		run(b, chromedp.Evaluate[bool](axe()+";true"))
	}
	run(b, chromedp.Evaluate[bool](`window.faults = null, axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], resultTypes: ["violations"], preload: false})
		.then(({violations}) => (window.faults = violations.map((v) => v.id + ": " + v.nodes.slice(0, 3).map((n) => n.html.slice(0, 120)).join(" ")))), true`))
	b.untilTrue(`window.faults`)
	return run(b, chromedp.Evaluate[[]string](`faults`))
}

// smallTargets lists the controls under 44 px. A link within a text is not one, and a checkbox is as large as its label.
const smallTargets = `[...document.querySelectorAll("button, .button, summary, select, input, nav a, footer a")]
	.map((e) => (e.type === "checkbox" && e.closest("label")) || e)
	.filter((e) => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44)
	.map((e) => e.outerHTML.slice(0, 100))`

// looksWhole checks that nothing spills sideways on a desktop or a phone, that a finger can hit each control, and that
// the page is accessible. With LUNAS_SCREENSHOTS set to a directory, it keeps a picture at each width.
func (b tab) looksWhole(name string) {
	b.t.Helper()
	for _, width := range []int64{1280, phoneWidth} {
		run(b, chromedp.EmulateViewport(width, phoneHeight))
		if spill := run(b, chromedp.Evaluate[int](`document.documentElement.scrollWidth - document.documentElement.clientWidth`)); spill > 0 {
			b.t.Errorf("%s is %d px too wide at %d px", name, spill, width)
		}
		if dir := os.Getenv("LUNAS_SCREENSHOTS"); dir != "" {
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%s-%d.png", name, width)), run(b, chromedp.FullScreenshot(100)), 0o644); err != nil {
				b.t.Fatal(err)
			}
		}
	}
	if small := run(b, chromedp.Evaluate[[]string](smallTargets)); len(small) > 0 {
		b.t.Errorf("%s has targets under 44 px: %q", name, small)
	}
	if axe() == "" {
		return
	}
	for _, fault := range b.accessibilityFaults() {
		b.t.Errorf("%s: %s", name, fault)
	}
}
