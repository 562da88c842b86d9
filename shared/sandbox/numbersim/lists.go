package numbersim

import (
	"context"
	"slices"
	"strconv"
)

const maxPage = 100

var statusNumbers = map[State]int{Waiting: 4, Received: 2, Finished: 6, Cancelled: 8}

// integer returns a parameter, or the fallback if it is missing or no whole number.
func (r request) integer(name string, fallback int64) int64 {
	if n, err := strconv.ParseInt(r.Get(name), 10, 64); err == nil && n >= 0 {
		return n
	}
	return fallback
}

func (r request) page(all []Activation, offsetName, sizeName string) []Activation {
	rest := all[min(r.integer(offsetName, 0), int64(len(all))):]
	return rest[:min(r.integer(sizeName, maxPage), maxPage, int64(len(rest)))]
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (r request) listLive(context.Context) (any, error) {
	type row struct {
		described
		Service string  `json:"serviceCode"`
		Status  any     `json:"activationStatus"`
		Code    *string `json:"smsCode"`
		Text    *string `json:"smsText"`
	}
	rows := []row{}
	for _, a := range r.page(r.live, "start", "limit") {
		rows = append(rows, row{r.describe(a), a.Service, r.dialect.number(statusNumbers[a.State]), orNull(a.Code), orNull(a.Text)})
	}
	type list struct {
		Status  string `json:"status"`
		Error   string `json:"error,omitempty"`
		Hero    []row  `json:"data,omitzero"`
		Classic []row  `json:"activeActivations,omitzero"`
	}
	switch {
	case r.dialect == HeroSMS:
		return list{Status: "success", Hero: rows}, nil
	case len(rows) == 0:
		return list{Status: "error", Error: "NO_ACTIVATIONS"}, nil
	default:
		return list{Status: "success", Classic: rows}, nil
	}
}

func (r request) history(ctx context.Context) (any, error) {
	type row struct {
		ID       any     `json:"id"`
		Date     string  `json:"date"`
		Phone    string  `json:"phone"`
		SMS      *string `json:"sms"`
		Cost     any     `json:"cost"`
		Status   any     `json:"status"`
		Currency int     `json:"currency"`
	}
	sold, err := r.sold(ctx)
	sold = slices.DeleteFunc(sold, func(a Activation) bool {
		return a.BoughtAt.Unix() < r.integer("start", 0) || a.BoughtAt.Unix() > r.integer("end", r.at.Unix())
	})
	sizeName := map[Dialect]string{HeroSMS: "size", Classic: "limit", Tiger: "limit"}[r.dialect]
	rows := []row{}
	for _, a := range r.page(sold, "offset", sizeName) {
		if a.State != Finished {
			a.Cost = 0
		}
		rows = append(rows, row{
			r.dialect.number(a.ID), r.localTime(a.BoughtAt), a.Phone, orNull(a.Text),
			r.dialect.number(dollars(a.Cost)), r.dialect.number(statusNumbers[a.State]), usd,
		})
	}
	return rows, err
}
