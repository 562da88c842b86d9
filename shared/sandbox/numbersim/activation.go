package numbersim

import (
	"context"
	"fmt"
	"math/big"
	"net/http"
	"strconv"
	"time"

	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sim"
)

const (
	firstID = 400_000_000
	usd     = 840
)

func (r request) sell(ctx context.Context) (any, error) {
	service, country := r.Get("service"), r.Get("country")
	cost := r.price(country, service)
	ceiling, capped := new(big.Rat).SetString(r.Get("maxPrice"))
	switch {
	case r.banned(country, service):
		return r.ban(), nil
	case r.at.Before(r.account.Conditions.RateLimitedUntil):
		return r.rateLimit(), nil
	case services[service].name == "":
		return refusal{status: http.StatusUnprocessableEntity, token: "BAD_SERVICE"}, nil
	case countries[country].name == "":
		return refusal{status: http.StatusUnprocessableEntity, token: "WRONG_COUNTRY"}, nil
	case r.faults.Is(sim.SoldOut):
		return refusal{status: http.StatusNotFound, token: "NO_NUMBERS"}, nil
	case capped && ceiling.Cmp(big.NewRat(cost, 10_000)) < 0:
		return refusal{status: http.StatusBadRequest, token: "WRONG_MAX_PRICE", detail: ":" + dollars(cost).String()}, nil
	case r.account.Funds < cost:
		return refusal{status: http.StatusPaymentRequired, token: "NO_BALANCE"}, nil
	}

	r.account.Funds -= cost
	r.account.Sold++
	a := Activation{
		ID: firstID + r.account.Sold, Phone: fmt.Sprint(countries[country].prefix, 5_550_000+r.account.Sold),
		Service: service, Country: country, Cost: cost, State: Waiting, BoughtAt: r.at,
	}
	sold := struct {
		described
		Currency int    `json:"currency"`
		Operator string `json:"activationOperator"`
		EndTime  string `json:"activationEndTime,omitempty"`
	}{described: r.describe(a), Currency: usd, Operator: "any"}
	if r.dialect == HeroSMS {
		sold.EndTime = a.BoughtAt.Add(life).In(r.zone()).Format(time.RFC3339)
	}
	return sold, r.books.Commit(ctx, table.Put(&a), table.Put(&r.account))
}

// described is what a purchase and the list of live activations both tell.
type described struct {
	ID      any    `json:"activationId"`
	Phone   string `json:"phoneNumber"`
	Cost    any    `json:"activationCost"`
	Country any    `json:"countryCode"`
	Time    string `json:"activationTime"`
}

func (r request) describe(a Activation) described {
	return described{r.dialect.number(a.ID), a.Phone, r.dialect.number(dollars(a.Cost)), r.dialect.number(a.Country), r.localTime(a.BoughtAt)}
}

// named returns the activation that the request is about, which does not exist if the id is unknown.
func (r request) named(ctx context.Context) (a Activation, err error) {
	a.ID, _ = strconv.ParseInt(r.Get("id"), 10, 64)
	err = r.books.Load(ctx, &a)
	return a, err
}

func (r request) refuse(classic string, status int, hero string) refusal {
	if r.dialect == Classic {
		return refusal{token: classic}
	}
	return refusal{status: status, token: hero}
}

func (r request) status(ctx context.Context) (any, error) {
	type sms struct {
		DateTime string `json:"dateTime"`
		Code     string `json:"code"`
		Text     string `json:"text"`
	}
	var status struct {
		VerificationType int  `json:"verificationType"`
		SMS              *sms `json:"sms"`
		Call             *sms `json:"call"`
	}
	switch a, err := r.named(ctx); {
	case err != nil || !a.Exists():
		return r.refuse("NO_ACTIVATION", http.StatusNotFound, "NOT_FOUND"), err
	case a.State == Cancelled, a.State == Finished && r.dialect == Classic:
		return "STATUS_CANCEL", nil
	case a.State != Waiting:
		status.SMS = &sms{r.localTime(a.SMSAt), a.Code, a.Text}
	}
	return status, nil
}

func (r request) setStatus(ctx context.Context) (any, error) {
	finish, cancel := r.Get("status") == "6", r.Get("status") == "8"
	switch a, err := r.named(ctx); {
	case err != nil || !a.Exists():
		return r.refuse("NO_ACTIVATION", http.StatusNotFound, "NOT_FOUND"), err
	case !a.live():
		return r.refuse("BAD_STATUS", http.StatusConflict, "ACTIVATION_NOT_ACTIVE"), nil
	case finish && a.State == Received:
		return "ACCESS_ACTIVATION", r.end(ctx, &a, Finished)
	case !cancel:
		return refusal{status: http.StatusBadRequest, token: "BAD_STATUS"}, nil
	case a.State == Received:
		return r.refuse("BAD_STATUS", http.StatusConflict, "OTP_RECEIVED"), nil
	case r.at.Before(a.BoughtAt.Add(cancelAfter)):
		return refusal{status: http.StatusConflict, token: "EARLY_CANCEL_DENIED", info: info{MinActivationTime: int(cancelAfter.Seconds())}}, nil
	default:
		return "ACCESS_CANCEL", r.end(ctx, &a, Cancelled)
	}
}
