// Package qris reads, checks, rewrites and draws QRIS payloads: Indonesia's
// profile of the EMVCo merchant-presented QR code.
package qris

import (
	"strconv"
	"strings"
	"unicode"
)

// Code is a payload that is well formed and whose CRC is right.
type Code struct {
	Payload string
	// MerchantName and MerchantCity are trimmed for display; in Payload their spaces are data.
	MerchantName string
	MerchantCity string
	// NMID is the national merchant id. It may be absent or all zeros, so it is no key.
	NMID     string
	Accounts []Account
	// Priced is set if the code has an amount, a tip or a fee of its own, so that a buyer cannot just type a total.
	Priced bool
}

// Asks reports whether the code's own amount is exactly so many rupiah.
func (c Code) Asks(rupiah int64) bool {
	var top fields
	if top.readPayload(c.Payload) != nil {
		return false
	}
	units, sen, _ := strings.Cut(top.value(tagAmount), ".")
	return strings.TrimLeft(units, "0") == strconv.FormatInt(rupiah, 10) && strings.Trim(sen, "0") == ""
}

// Account is the merchant's account at one acquirer. A payment may reach any that a code lists.
type Account struct {
	Domain     string // reversed, as in COM.GO-JEK.WWW
	PAN        string
	MerchantID string
}

// Acquirer returns the first eight digits of the PAN, which name its issuer.
func (a Account) Acquirer() string { return a.PAN[:min(len(a.PAN), 8)] }

// Parse reads any merchant-presented code. Its errors are rejections with the code ErrInvalid.
func Parse(payload string) (Code, error) {
	payload = strings.TrimFunc(payload, isBlank)
	var top fields
	if err := top.readPayload(payload); err != nil {
		return Code{}, err
	}
	return describe(payload, &top)
}

// ParseStatic is Parse for a code that is to take payments. It also refuses, as
// QRIS_UNUSABLE, whatever is not the reusable code of an Indonesian merchant.
func ParseStatic(payload string) (Code, error) {
	payload = strings.TrimFunc(payload, isBlank)
	var top fields
	if err := top.readStatic(payload); err != nil {
		return Code{}, err
	}
	return describe(payload, &top)
}

// isBlank includes the byte order mark and zero-width marks that editors and chat apps add unseen.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}

func describe(payload string, top *fields) (Code, error) {
	code := Code{
		Payload:      payload,
		MerchantName: strings.TrimSpace(top.value(tagName)),
		MerchantCity: strings.TrimSpace(top.value(tagCity)),
		Priced:       strings.Trim(top.value(tagAmount), "0.") != "" || top.value(tagTipOrFee) != "",
	}
	for _, tag := range top.tags() {
		if !namesAccount(tag) {
			continue
		}
		var template fields
		if problem := template.read(top.value(tag)); problem != "" {
			return Code{}, malformed("inside tag %02d, %s", tag, problem)
		}
		if tag == tagRegistry {
			code.NMID = template.value(subtagMerchantID)
			continue
		}
		code.Accounts = append(code.Accounts, Account{
			Domain:     template.value(subtagDomain),
			PAN:        template.value(subtagPAN),
			MerchantID: template.value(subtagMerchantID),
		})
	}
	return code, nil
}
