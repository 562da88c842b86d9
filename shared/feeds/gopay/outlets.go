package gopay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lunas/shared/platform/reject"
	"lunas/shared/platform/upstream"
	"lunas/shared/scopes"
)

const (
	merchantsPerPage = 20
	maxMerchants     = 200
)

// The rejections of a sign-in whose store cannot be registered as it is.
const (
	ErrNoOutlet     reject.Code = "NO_OUTLET"
	ErrOutletNeeded reject.Code = "OUTLET_NEEDED"
	ErrQRISNeeded   reject.Code = "QRIS_NEEDED"
)

// merchant is all that is decoded of an object that can also hold a server key and a bank account.
type merchant struct {
	ID         string        `json:"id"`
	Name       upstream.Text `json:"merchant_name"`
	OutletName upstream.Text `json:"outlet_name"`
	Pops       []struct {
		ID    upstream.Text `json:"pop_id"`
		Name  upstream.Text `json:"name"`
		GoPay struct {
			QRIS string `json:"aspi_qr_string"`
		} `json:"gopay"`
	} `json:"pops"`
}

// outlet is a store that could become a scope.
type outlet struct {
	id               string // the merchant's, unless that has several codes
	merchantID, name string
	qris             string // empty if GoPay shows none
}

// outlets lists every store of the account.
func (h accountHost) outlets(ctx context.Context, credentials scopes.Credentials) (all []outlet, err error) {
	for from := 0; from < maxMerchants; from += merchantsPerPage {
		merchants, err := h.searchMerchants(ctx, credentials, from)
		if err != nil {
			return nil, err
		}
		for _, m := range merchants {
			all = append(all, m.outlets()...)
		}
		if len(merchants) < merchantsPerPage {
			break
		}
	}
	return all, nil
}

func (h accountHost) searchMerchants(ctx context.Context, credentials scopes.Credentials, from int) ([]merchant, error) {
	reply, err := h.post(ctx, "/v1/merchants/search", signedIn(credentials.Token), struct {
		From   int      `json:"from"`
		Size   int      `json:"size"`
		Fields []string `json:"_source"`
	}{from, merchantsPerPage, []string{"id", "merchant_name", "outlet_name", "pops"}})
	if err != nil {
		return nil, err
	}
	if err := refusal(reply, credentials); err != nil {
		return nil, err
	}
	var found struct {
		Total upstream.Text `json:"total"`
		Hits  []merchant    `json:"hits"`
	}
	if json.Unmarshal(reply.Body, &found) != nil || (found.Hits == nil && found.Total == "") ||
		slices.ContainsFunc(found.Hits, func(m merchant) bool { return m.ID == "" }) {
		return nil, errors.New("the reply is not a list of merchants")
	}
	return found.Hits, nil
}

// outlets returns one for each of the merchant's codes, or one without a code.
func (m merchant) outlets() (all []outlet) {
	whole := outlet{id: m.ID, merchantID: m.ID, name: nameOf(m.OutletName, m.Name)}
	for _, pop := range m.Pops {
		if code := pop.GoPay.QRIS; code != "" && !slices.ContainsFunc(all, func(o outlet) bool { return o.qris == code }) {
			all = append(all, outlet{string(pop.ID), m.ID, nameOf(pop.Name, m.OutletName, m.Name), code})
			whole.qris = code
		}
	}
	if len(all) > 1 {
		return all
	}
	return []outlet{whole}
}

// nameOf returns the first name that is given, cut to what a scope's name may be.
func nameOf(names ...upstream.Text) string {
	return fmt.Sprintf("%.100s", strings.TrimSpace(string(cmp.Or(names...))))
}

// choose returns the outlet with that id or, without one, the account's only outlet.
func choose(outlets []outlet, id string) (outlet, error) {
	for _, o := range outlets {
		if (id == "" && len(outlets) == 1) || (id != "" && strings.EqualFold(o.id, id)) {
			return o, nil
		}
	}
	if len(outlets) == 0 {
		return outlet{}, ErrNoOutlet.Because("no_outlet", "GoPay lists no store for this phone; sign in with the number of the store's owner")
	}
	return outlet{}, outletNeeded(outlets)
}

// outletNeeded spells the list itself, because it may be longer than a rejection's values are allowed.
// Each outlet is also a value: its name, under "outlet." and its id.
func outletNeeded(outlets []outlet) error {
	rejection := ErrOutletNeeded.Because("outlet_needed", "choose one of this account's outlets: ").In("outletId")
	var choices []string
	for _, o := range outlets {
		choices = append(choices, fmt.Sprintf("%s %q", o.id, o.name))
		rejection.Values["outlet."+o.id] = o.name
	}
	rejection.Message += strings.Join(choices, ", ")
	return rejection
}
