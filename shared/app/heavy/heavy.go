// Package heavy wires the parts whose libraries would add megabytes and
// milliseconds to the start of every Lambda. Only the functions that need them link it.
package heavy

import (
	"lunas/shared/app"
	"lunas/shared/app/pages"
	"lunas/shared/feeds/statement"
	"lunas/shared/feeds/sticker"
)

// Parts adds spreadsheets, pictures and pages to a Lunas.
func Parts(a *app.App, config app.Config) {
	a.Add(statement.Module(a.Matching))
	a.Add(sticker.Module())
	pages.Parts(a, config)
}
