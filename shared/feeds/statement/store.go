package statement

import (
	"context"
	"slices"
	"strings"

	"lunas/shared/scopes"
)

// isGoPayMerchantID reports whether a cell is a G and nine digits.
func isGoPayMerchantID(cell string) bool {
	id := strings.TrimPrefix(cell, "'")
	return len(id) == 10 && (id[0] == 'G' || id[0] == 'g') && strings.Trim(id[1:], digits) == ""
}

// keepStore skips the rows of other stores (Q4), and returns the id under which the file lists this one.
func keepStore(entries []entry, scope scopes.Identity) (own string, err error) {
	taken := takenOf(entries)
	own, err = ownStore(taken, scope)
	if err != nil {
		return "", err
	}
	shared := slices.ContainsFunc(taken, func(e *entry) bool { return e.store != "" && e.store != own })
	for _, e := range taken {
		e.NamesStore = strings.EqualFold(e.store, scope.MerchantID)
		if e.store == "" && shared {
			e.skipped = skip("names_no_store", "it names no store, in a file that has other stores' rows")
		} else if e.store != "" && e.store != own {
			e.skipped = skip("other_store", `another store's: "{store}" is not the scope's merchantId "{merchantId}"`, shown(e.store), scope.MerchantID)
		}
	}
	return own, nil
}

// ownStore takes a file of one store at its word, unless the scope has GoPay's id, which its reports show.
// A push scope's merchantId may be any name, and ShopeePay's Entity ID is not known to be its feed's store id.
func ownStore(taken []*entry, scope scopes.Identity) (string, error) {
	own := strings.ToUpper(scope.MerchantID)
	if isGoPayMerchantID(own) || slices.ContainsFunc(taken, func(e *entry) bool { return e.store == own }) {
		return own, nil
	}
	var first entry
	for _, e := range taken {
		if first.store == "" {
			first = *e
		} else if e.store != "" && e.store != first.store {
			return "", rejectFile("several_stores", `line {line} is of the store "{store}" and line {otherLine} of "{otherStore}", `+
				`and neither is the scope's merchantId "{merchantId}"; export the one store's report`,
				first.line, shown(first.store), e.line, shown(e.store), scope.MerchantID)
		}
	}
	return first.store, nil
}

// checkOwner refuses a file that was taken at its word but names another scope's store, since its money would count in both.
func (i *Importer) checkOwner(ctx context.Context, store string, scope scopes.Scope) error {
	if store == "" || strings.EqualFold(store, scope.Registered.MerchantID) {
		return nil
	}
	owner, err := i.matching.Scopes.ScopeOfMerchant(ctx, store)
	if owner != "" {
		return rejectFile("report_of_other_store", `the report is of the store "{store}", which is the scope {scopeId}; import it there`, shown(store), owner)
	}
	return err
}
