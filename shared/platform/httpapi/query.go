package httpapi

import (
	"fmt"
	"net/url"

	"lunas/shared/platform/reject"
)

// checkQuery rejects a query of which a part would be ignored. A list would
// then hold more than was asked for, and its first item may be a stranger's.
// Unknown names are left to huma, which knows the route's.
func checkQuery(raw string) error {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return reject.Invalid.Because("query_unreadable", "the query cannot be read; percent-encode its values, with %3B for ; and %25 for %")
	}
	for name, values := range query {
		if len(values) > 1 {
			return reject.Field(fmt.Sprintf("%.100s", name), "given_twice", "is given more than once")
		}
	}
	if query.Has("reference") && query.Get("reference") == "" {
		return reject.Field("reference", "empty_filter", "is empty; leave it out to list everything")
	}
	return nil
}
