package smsactivate

import (
	"context"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/upstream"
)

const usualLife = 20 * time.Minute

// Activation is a rented number.
type Activation struct {
	ID, Phone string
	Cost      Cost // zero if the provider did not say
	Life      time.Duration
	BoughtAt  time.Time // by the provider's clock; zero if it did not say
}

// SMS is a message. Either part may be missing, and both are while none has come.
type SMS struct{ Code, Text string }

// Came reports whether there is a message.
func (m SMS) Came() bool { return m != SMS{} }

func readSMS(code, text upstream.Text) SMS { return SMS{clip(code, 64), clip(text, 2000)} }

type activationFields struct {
	ActivationID, PhoneNumber, ActivationCost, ActivationTime, ActivationEndTime upstream.Text
}

var (
	idPattern    = regexp.MustCompile(`^[\w-]{1,64}$`)
	phonePattern = regexp.MustCompile(`^\d{5,20}$`)
)

func (f activationFields) read(zone Zone) (_ Activation, valid bool) {
	a := Activation{
		ID: string(f.ActivationID), Phone: strings.TrimPrefix(string(f.PhoneNumber), "+"),
		Cost: readCost(f.ActivationCost), Life: usualLife, BoughtAt: zone.read(f.ActivationTime),
	}
	// Lives run to an hour. One far outside that comes from a missing time, or from two times in different zones.
	if life := zone.read(f.ActivationEndTime).Sub(a.BoughtAt); life >= 5*time.Minute && life <= time.Hour {
		a.Life = life
	}
	return a, idPattern.MatchString(a.ID) && phonePattern.MatchString(a.Phone)
}

// Purchase is a number that has just been bought.
type Purchase struct {
	Activation
	AnsweredAt time.Time // by the provider's clock, which no zone affects; zero if it did not say
}

// Buy rents a number for at most the ceiling. The protocol has no idempotency
// key, so after an unknown outcome it must not be called again for the same order.
func (c *Client) Buy(ctx context.Context, service string, country int, ceiling Cost) (Purchase, error) {
	a, err := c.call(ctx, c.once, "getNumberV2", url.Values{
		"service": {service}, "country": {strconv.Itoa(country)}, "maxPrice": {ceiling.String()},
	})
	if CauseOf(err) > NotSent {
		return Purchase{}, a.strange()
	}
	if err != nil {
		return Purchase{}, err
	}
	var fields activationFields
	if a.token == "ACCESS_NUMBER" {
		id, phone, _ := strings.Cut(a.rest, ":")
		fields.ActivationID, fields.PhoneNumber = upstream.Text(id), upstream.Text(phone)
	} else if !a.decode(&fields) {
		return Purchase{}, a.strange()
	}
	bought, valid := fields.read(c.config.Zone)
	if !valid {
		return Purchase{}, a.strange()
	}
	return Purchase{bought, a.at}, nil
}

// Status returns the activation's message, if one has come. It is refused as
// NotLive once the activation is over; only History tells whether it was refunded.
func (c *Client) Status(ctx context.Context, id string) (SMS, error) {
	a, err := c.call(ctx, c.pooled, "getStatusV2", url.Values{"id": {id}})
	if err != nil {
		return SMS{}, err
	}
	switch a.token {
	case "STATUS_WAIT_CODE", "STATUS_WAIT_RESEND":
		return SMS{}, nil
	case "STATUS_OK", "STATUS_WAIT_RETRY":
		return readSMS(upstream.Text(a.rest), ""), nil
	case "STATUS_CANCEL":
		return SMS{}, &Refusal{Cause: NotLive, Token: a.token}
	}
	var status struct {
		VerificationType upstream.Text
		SMS, Data, Call  keyed[upstream.Text]
	}
	if !a.decode(&status) {
		return SMS{}, a.strange()
	}
	var message SMS
	for _, part := range []keyed[upstream.Text]{status.SMS, status.Data, status.Call} {
		if !message.Came() {
			message = readSMS(part["code"], part["text"])
		}
	}
	if !message.Came() && status.VerificationType == "" {
		return SMS{}, a.strange()
	}
	return message, nil
}

// Cancel gives the number back. No error means that the provider has refunded it.
func (c *Client) Cancel(ctx context.Context, id string) error {
	a, err := c.setStatus(ctx, id, "8", "ACCESS_CANCEL")
	if a.token == "ACCESS_READY" { // DaisySMS's way to say it
		return &Refusal{Cause: HasSMS, Token: a.token}
	}
	return err
}

// Finish closes an activation whose message has been stored.
func (c *Client) Finish(ctx context.Context, id string) error {
	_, err := c.setStatus(ctx, id, "6", "ACCESS_ACTIVATION")
	return err
}

func (c *Client) setStatus(ctx context.Context, id, status, success string) (answer, error) {
	a, err := c.call(ctx, c.pooled, "setStatus", url.Values{"id": {id}, "status": {status}})
	if err == nil && a.token != success {
		err = a.strange()
	}
	return a, err
}
