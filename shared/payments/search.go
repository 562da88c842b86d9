package payments

import (
	"strconv"
	"strings"

	"lunas/shared/platform/httpapi"
)

// FoundBy reports whether a search is the payment's price or total, with or without Rp and dots, or part of what names it.
func (p Payment) FoundBy(search httpapi.Search) bool {
	digits := strings.NewReplacer("rp", "", ".", "", " ", "").Replace(strings.ToLower(string(search)))
	amount, err := strconv.ParseInt(digits, 10, 64)
	isAmount := err == nil && amount > 0 && (amount == p.Amount || amount == p.Total)
	return isAmount || search.Finds(p.Description, p.Reference, p.AccountID)
}
