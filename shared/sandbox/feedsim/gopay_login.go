package feedsim

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
	"lunas/shared/sandbox/sim"
)

// WrongOTP is the one code that the simulated GoPay rejects. No SMS is sent, so any other is right.
const WrongOTP = "4010"

const (
	gopayClientID = "go-biz-web-new"
	otpSeconds    = 720
)

// sentCode is an OTP that has not been used.
type sentCode struct {
	table.Stored
	Token, Phone, Device string
	ExpiresAt            time.Time
}

func (c *sentCode) Place() table.Place {
	return table.Place{Key: table.Key{PK: "feedsim#codes", SK: c.Token}}
}

func (p *Providers) gopaySendCode(r *http.Request) (int, any, error) {
	var request struct {
		ClientID    string `json:"client_id"`
		Phone       string `json:"phone_number"`
		CountryCode string `json:"country_code"`
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil || request.ClientID != gopayClientID || p.faults.Is(sim.Unauthorized) {
		return http.StatusUnauthorized, gopayUnauthorized, nil
	}
	if _, err := strconv.ParseUint(request.Phone, 10, 64); err != nil || request.Phone[0] != '8' || request.CountryCode != "62" {
		// GoPay's code for this is not known; that it may refuse under 200 is.
		return http.StatusOK, json.RawMessage(`{"success":false,"data":null,"errors":[{"code":"invalid_phone","message":"Invalid phone number"}]}`), nil
	}
	code := sentCode{Token: ids.Random(26), Phone: request.Phone, Device: r.Header.Get("X-Uniqueid"), ExpiresAt: p.now().Add(otpSeconds * time.Second)}
	reply := `{"success":true,"data":{"otp_token":"` + code.Token + `","otp_expires_in":` + strconv.Itoa(otpSeconds) + `,"otp_length":4},"errors":[]}`
	return http.StatusCreated, json.RawMessage(reply), p.books.Commit(r.Context(), table.Put(&code))
}

// gopayToken leaves the old tokens working, as GoPay was seen to do with the refresh token.
func (p *Providers) gopayToken(r *http.Request) (int, any, error) {
	var grant struct {
		ClientID  string `json:"client_id"`
		GrantType string `json:"grant_type"`
		Data      struct {
			RefreshToken string `json:"refresh_token"`
			OTP          string `json:"otp"`
			OTPToken     string `json:"otp_token"`
		} `json:"data"`
	}
	var (
		phone string
		ok    bool
		err   error
	)
	switch {
	case json.NewDecoder(r.Body).Decode(&grant) != nil || grant.ClientID != gopayClientID:
	case grant.GrantType == "otp":
		phone, ok, err = p.useCode(r, grant.Data.OTPToken, grant.Data.OTP)
	case grant.GrantType == "refresh_token":
		ok, err = p.accepts(r.Context(), grant.Data.RefreshToken)
		if ok {
			phone = phoneIn(grant.Data.RefreshToken)
			p.refreshes.Add(1)
		}
	}
	if err != nil || !ok {
		return http.StatusUnauthorized, gopayUnauthorized, err
	}
	return http.StatusCreated, struct {
		Access  string `json:"access_token"`
		Refresh string `json:"refresh_token"`
	}{"access-" + ids.Random(26) + "@" + phone, "refresh-" + ids.Random(26) + "@" + phone}, nil
}

// useCode accepts a code once, in time, and from the device that asked for it.
func (p *Providers) useCode(r *http.Request, token, otp string) (phone string, ok bool, err error) {
	code := sentCode{Token: token}
	if err := p.books.Load(r.Context(), &code); err != nil {
		return "", false, err
	}
	if !p.now().Before(code.ExpiresAt) || code.Device != r.Header.Get("X-Uniqueid") || otp == "" || otp == WrongOTP || p.faults.Is(sim.Unauthorized) {
		return "", false, nil
	}
	err = p.books.Commit(r.Context(), table.Delete(&code))
	if table.Lost(err) {
		return "", false, nil
	}
	return code.Phone, true, err
}

// phoneIn returns the phone that a token was issued to, if it was issued here.
func phoneIn(token string) string {
	_, phone, _ := strings.Cut(token, "@")
	return phone
}
