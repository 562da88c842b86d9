package feedsim

import (
	"encoding/json"
	"net/http"
	"slices"
)

// Phones whose accounts are unusual. Every other has one merchant with one QRIS.
const (
	PhoneWithoutStore   = "89955500100"
	PhoneWithoutQRIS    = "89955500101"
	PhoneWithTwoOutlets = "89955500102"
)

type gopayMerchant struct {
	ID         string     `json:"id"`
	Name       string     `json:"merchant_name"`
	OutletName string     `json:"outlet_name"`
	Pops       []gopayPop `json:"pops,omitempty"`
	ServerKey  string     `json:"server_key,omitempty"`
}

type gopayPop struct {
	ID     string        `json:"pop_id"`
	Name   string        `json:"name"`
	Status string        `json:"status"`
	GoPay  *gopayAccount `json:"gopay,omitempty"`
}

type gopayAccount struct {
	QRIS string `json:"aspi_qr_string"`
}

func merchantsOf(phone string) []gopayMerchant {
	merchant := func(outletName string) gopayMerchant {
		id := "G" + serialOf(phone + outletName)[:9]
		return gopayMerchant{ID: id, Name: "Warung Contoh", OutletName: outletName, ServerKey: "server-key-" + id, Pops: []gopayPop{
			{ID: id + "-food", Name: "GoFood", Status: "active"},
			{ID: id + "-counter", Name: "Kasir", Status: "active", GoPay: &gopayAccount{Sticker(gopay, id, outletName, "BANDUNG")}},
		}}
	}
	switch first := merchant("Warung Contoh, Pusat"); phone {
	case PhoneWithoutStore:
		return []gopayMerchant{}
	case PhoneWithoutQRIS:
		first.Pops = first.Pops[:1]
		return []gopayMerchant{first}
	case PhoneWithTwoOutlets:
		return []gopayMerchant{first, merchant("Warung Contoh, Dago")}
	default:
		return []gopayMerchant{first}
	}
}

func (p *Providers) gopayMerchants(r *http.Request) (int, any, error) {
	token, ok, err := p.gopayBearer(r)
	if err != nil || !ok {
		return http.StatusUnauthorized, gopayUnauthorized, err
	}
	var search struct {
		From   uint16   `json:"from"`
		Size   uint16   `json:"size"`
		Fields []string `json:"_source"`
	}
	if json.NewDecoder(r.Body).Decode(&search) != nil || search.Size == 0 {
		return gopayInvalid("Size", "min=1")
	}
	all := merchantsOf(phoneIn(token))
	hits := all[min(int(search.From), len(all)):min(int(search.From)+int(search.Size), len(all))]
	for i := range hits {
		if search.Fields != nil && !slices.Contains(search.Fields, "pops") {
			hits[i].Pops = nil
		}
		if search.Fields != nil && !slices.Contains(search.Fields, "server_key") {
			hits[i].ServerKey = ""
		}
	}
	return http.StatusOK, struct {
		Success bool            `json:"success"`
		Total   int             `json:"total"`
		Hits    []gopayMerchant `json:"hits"`
	}{true, len(all), hits}, nil
}

// Merchant is a store as its owner knows it.
type Merchant struct{ ID, QRIS string }

// MerchantOf returns the store of an ordinary phone, which is given without its leading 0.
func MerchantOf(phone string) Merchant {
	first := merchantsOf(phone)[0]
	return Merchant{first.ID, first.Pops[1].GoPay.QRIS}
}
