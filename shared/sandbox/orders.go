package sandbox

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"lunas/shared/app"
	"lunas/shared/orders/smsactivate"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/sandbox/numbersim"
)

func (s *Sandbox) startNumbers() part {
	s.Numbers = numbersim.New(s.books, s.Clock.Now, s.faults["numbers"])
	address := s.serve(s.Numbers.Handler(numbersim.HeroSMS))
	return part{
		// All of it is replaced, so a real key in the environment goes nowhere.
		configure: func(config *app.Config) { config.Numbers.Config = smsactivate.Config{URL: address, Key: "sandbox"} },
		seed:      func(context.Context, *app.App) error { return nil },
		routes: func(a *app.App) []httpapi.Route {
			return []httpapi.Route{
				httpapi.NewRoute(control("sms", http.MethodPost, "/sms", "Send an SMS to a rented number"), s.sendSMS),
				httpapi.NewRoute(control("activations", http.MethodGet, "/activations", "List what the number provider has sold"), s.listActivations),
				httpapi.NewRoute(control("numbers", http.MethodPost, "/numbers", "Ban the account at the number provider, or put its clock out"), controls{s, a}.setNumbers),
			}
		},
	}
}

// ProviderConditions replace the number provider's. An empty object mends it.
type ProviderConditions struct {
	BannedForSeconds      int `json:"bannedForSeconds,omitempty" minimum:"0" maximum:"31536000"`
	RateLimitedForSeconds int `json:"rateLimitedForSeconds,omitempty" minimum:"0" maximum:"31536000"`
	ClockAheadSeconds     int `json:"clockAheadSeconds,omitempty" minimum:"-31536000" maximum:"31536000"`
	ZoneShiftSeconds      int `json:"zoneShiftSeconds,omitempty" minimum:"-54000" maximum:"39600" doc:"How far east of +03:00 it writes its times."`
}

func (c controls) setNumbers(ctx context.Context, in *struct{ Body ProviderConditions }) (*httpapi.Reply[ProviderConditions], error) {
	ahead := clock.Seconds(in.Body.ClockAheadSeconds)
	theirNow := c.Clock.Now().Add(ahead)
	err := c.Numbers.SetConditions(ctx, numbersim.Conditions{
		ClockAhead: ahead, ZoneShift: clock.Seconds(in.Body.ZoneShiftSeconds),
		BannedUntil:      theirNow.Add(clock.Seconds(in.Body.BannedForSeconds)),
		RateLimitedUntil: theirNow.Add(clock.Seconds(in.Body.RateLimitedForSeconds)),
	})
	if err != nil {
		return nil, err
	}
	return httpapi.OK(in.Body), c.app.Orders.LiftStops(ctx)
}

// IncomingSMS arrives at the provider.
type IncomingSMS struct {
	Phone string `json:"phone" minLength:"1" maxLength:"32"`
	Code  string `json:"code" maxLength:"64"`
	Text  string `json:"text,omitempty" maxLength:"1000"`
}

func (s *Sandbox) sendSMS(ctx context.Context, in *struct{ Body IncomingSMS }) (*httpapi.Reply[IncomingSMS], error) {
	sms := in.Body
	if sms.Code == "" && sms.Text == "" {
		return nil, reject.Field("code", "empty_sms", "an SMS has a code, a text or both")
	}
	sms.Text = cmp.Or(sms.Text, "Your code is "+sms.Code)
	err := s.Numbers.Deliver(ctx, strings.TrimPrefix(sms.Phone, "+"), sms.Code, sms.Text)
	if errors.Is(err, numbersim.ErrNotRented) {
		err = reject.Missing("number now rented as", sms.Phone)
	}
	return httpapi.OK(sms), err
}

// SoldNumber is an activation in the provider's own books.
type SoldNumber struct {
	ID       int64           `json:"id"`
	Phone    string          `json:"phone"`
	State    numbersim.State `json:"state" enum:"waiting,received,finished,cancelled"`
	BoughtAt time.Time       `json:"boughtAt"`
}

func (s *Sandbox) listActivations(ctx context.Context, _ *struct{}) (*httpapi.Reply[httpapi.Page[SoldNumber]], error) {
	sold, err := s.Numbers.Activations(ctx)
	return httpapi.OK(httpapi.PageOf(sold, func(a numbersim.Activation) SoldNumber {
		return SoldNumber{a.ID, a.Phone, a.State, a.BoughtAt}
	})), err
}
