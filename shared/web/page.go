package web

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"html/template"
	"sync"
)

//go:embed templates
var templateFiles embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(templateFiles, "templates/*.html"))
})

// Frame is what every page's template is given.
type Frame struct {
	Config
	Name    string // of the page, and of its script
	English bool
}

// Frame returns the frame of the page with that name.
func (c Config) Frame(name string, browser Browser) Frame {
	return Frame{Config: c, Name: name, English: browser.english()}
}

// T picks the wording in the reader's language.
func (f Frame) T(english, indonesian string) string {
	if f.English {
		return english
	}
	return indonesian
}

// Asset returns an asset's address.
func (Frame) Asset(file string) string { return "/assets/" + assetVersion() + "/" + file }

// Rupiah writes an amount as Indonesians do, in either language.
func (Frame) Rupiah(amount int64) string {
	if amount < 0 {
		return "−Rp" + grouped(-amount)
	}
	return "Rp" + grouped(amount)
}

func grouped(amount int64) string {
	if amount < 1000 {
		return fmt.Sprint(amount)
	}
	return fmt.Sprintf("%s.%03d", grouped(amount/1000), amount%1000)
}

// Render fills in a template.
func Render[Data any](browser Browser, file string, data Data) (*Reply, error) {
	var html bytes.Buffer
	if err := templates().ExecuteTemplate(&html, file, data); err != nil {
		return nil, err
	}
	return browser.send("text/html; charset=utf-8", html.Bytes())
}

// shell serves a page that its script fills in.
func (p pages) shell(name string) func(context.Context, *Browser) (*Reply, error) {
	return func(_ context.Context, browser *Browser) (*Reply, error) {
		return Render(*browser, "shell.html", p.Frame(name, *browser))
	}
}
