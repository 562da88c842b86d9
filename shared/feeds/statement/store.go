package statement

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"lunas/shared/platform/httpapi"
	"lunas/shared/scopes"
)

var gopayMerchantID = regexp.MustCompile(`^G\d{9}$`)

// keepStore skips the rows of other stores (Q4), and returns the id under which the file lists this one.
func keepStore(entries []entry, scope scopes.Identity) (own string, err error) {
	taken := takenOf(entries)
	if own, err = ownStore(taken, scope); err != nil {
		return "", err
	}
	shared := slices.ContainsFunc(taken, func(e *entry) bool { return e.store != "" && e.store != own })
	for _, e := range taken {
		if e.store == "" && shared {
			e.skip("it names no store, in a file that has other stores' rows")
		} else if e.store != "" && e.store != own {
			e.skip("another store's: %.48q is not the scope's merchantId %q", e.store, scope.MerchantID)
		}
	}
	return own, nil
}

// ownStore takes a file of one store at its word, unless the scope has GoPay's id, which its reports show.
// A push scope's merchantId may be any name, and ShopeePay's Entity ID is not known to be its feed's store id.
func ownStore(taken []*entry, scope scopes.Identity) (string, error) {
	own := strings.ToUpper(scope.MerchantID)
	if gopayMerchantID.MatchString(own) || slices.ContainsFunc(taken, func(e *entry) bool { return e.store == own }) {
		return own, nil
	}
	var first entry
	for _, e := range taken {
		if first.store == "" {
			first = *e
		} else if e.store != "" && e.store != first.store {
			return "", httpapi.Invalid("body: line %d is of the store %.48q and line %d of %.48q, and neither is the scope's merchantId %q; export the one store's report",
				first.line, first.store, e.line, e.store, scope.MerchantID)
		}
	}
	return first.store, nil
}

// checkOwner refuses a file that was taken at its word but names another scope's store, since its money would count in both.
func (i *importer) checkOwner(ctx context.Context, store string, scope scopes.Scope) error {
	if store == "" || strings.EqualFold(store, scope.Registered.MerchantID) {
		return nil
	}
	owner, err := i.matching.Scopes.ScopeOfMerchant(ctx, store)
	if owner != "" {
		return httpapi.Invalid("body: the report is of the store %.48q, which is the scope %s; import it there", store, owner)
	}
	return err
}
