package gopay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"
	"time"

	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
	"lunas/shared/poller"
	"lunas/shared/scopes"
)

// Module returns the routes that sign a merchant in by phone.
func Module(service *scopes.Service, cfg Config, client *http.Client) platform.Module {
	s, admin := signIn{service, newAccountHost(cfg, client, service.Secret)}, []actor.Role{actor.Admin}
	verifyRejects := httpapi.Rejects{reject.NotFound: 404, reject.LimitReached: 429, ErrNoOutlet: 422, ErrOutletNeeded: 422, ErrQRISNeeded: 422, scopes.ErrOtherMerchant: 409}
	maps.Copy(verifyRejects, scopes.RegistrationRejects)
	return platform.Module{Routes: []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "start-gopay-login", Method: http.MethodPost, Path: "/api/logins/gopay", Allow: admin,
			Summary: "Have GoPay text a code to the merchant's phone", Rejects: httpapi.Rejects{reject.LimitReached: http.StatusTooManyRequests},
			Needs: needs.Needs{Secret: true},
		}, s.start),
		httpapi.NewRoute(httpapi.Operation{
			Name: "verify-gopay-login", Method: http.MethodPost, Path: "/api/logins/gopay/verify", Allow: admin,
			Summary: "Register the merchant's store, or renew its credentials", Statuses: []int{201, 200},
			Rejects:     verifyRejects,
			Description: "Once GoPay has taken the code, a request that is refused can be corrected and sent again with the same code.",
			Needs:       needs.Needs{Secret: true},
		}, s.verify),
	}}
}

// GoPayPhone starts a sign-in.
type GoPayPhone struct {
	Phone string `json:"phone" maxLength:"40" example:"0812-3456-7890" doc:"The number that signs in to GoPay Merchant or GoBiz."`
}

// GoPayLogin is a sign-in that waits for its code.
type GoPayLogin struct {
	LoginID   string    `json:"loginId" doc:"Names the login, from asking for a code to verifying it."`
	ExpiresAt time.Time `json:"expiresAt" doc:"When the code can no longer be verified."`
}

// GoPayCode finishes a sign-in.
type GoPayCode struct {
	LoginID    string                `json:"loginId" maxLength:"64" doc:"Names the login, from asking for a code to verifying it."`
	OTP        string                `json:"otp" maxLength:"16" doc:"The code in the SMS."`
	ScopeID    string                `json:"scopeId,omitempty" maxLength:"64" doc:"The store to sign in, so that another account's number adds none. A push store with the account's QRIS is from then on read from GoPay."`
	OutletID   string                `json:"outletId,omitempty" maxLength:"128" doc:"For an account with several outlets, which OUTLET_NEEDED lists."`
	StaticQRIS string                `json:"staticQris,omitempty" maxLength:"2048" doc:"Used only if GoPay shows none, which is QRIS_NEEDED."`
	Settings   scopes.SettingsChange `json:"settings,omitzero" required:"false" doc:"Used only if the store is new."`
}

type signIn struct {
	*scopes.Service
	gopay accountHost
}

func (s signIn) start(ctx context.Context, in *struct{ Body GoPayPhone }) (*httpapi.Reply[GoPayLogin], error) {
	phone, err := mobileNumber(in.Body.Phone)
	if err != nil {
		return nil, err
	}
	if err := s.countCode(ctx, phone); err != nil {
		return nil, err
	}
	l := login{ID: "lgn_" + ids.Random(26), ExpiresAt: s.Now().Add(loginLife)}
	otpToken, err := s.gopay.sendCode(ctx, phone)
	if refused, ok := errors.AsType[codeRefused](err); ok {
		return nil, reject.Field("phone", "code_not_sent",
			"GoPay would not send a code, and answered {answer}; check that this number signs in to GoPay Merchant", refused.code)
	}
	if err != nil {
		return nil, failed("send a code", err)
	}
	return httpapi.OK(GoPayLogin{l.ID, l.ExpiresAt}), s.save(ctx, &l, session{OTPToken: otpToken})
}

// countCode comes before the call, since one that gets no reply may still have sent an SMS.
func (s signIn) countCode(ctx context.Context, phone string) error {
	digest := ids.Derived(string(s.Secret.StableKey("gopay phones")), phone)
	return table.Retry(ctx, func() error {
		asked := codesAsked{PhoneDigest: digest}
		if err := s.Table.Load(ctx, &asked); err != nil {
			return err
		}
		if err := asked.add(s.Now()); err != nil {
			return err
		}
		return s.Table.Commit(ctx, table.Put(&asked))
	})
}

func (s signIn) verify(ctx context.Context, in *struct{ Body GoPayCode }) (*httpapi.Reply[scopes.ScopeView], error) {
	otp := strings.Join(strings.Fields(in.Body.OTP), "")
	if otp == "" || !allDigits(otp) {
		return nil, reject.Field("otp", "not_a_code", "expected the digits in GoPay's SMS")
	}
	l := login{ID: in.Body.LoginID}
	credentials, err := s.redeem(ctx, &l, otp)
	if err != nil {
		return nil, err
	}
	outlets, err := s.gopay.outlets(ctx, credentials)
	if err != nil {
		return nil, failed("list the stores", err)
	}
	scope, created, err := s.enroll(ctx, httpapi.CallerOf(ctx), in.Body, outlets, credentials)
	if err != nil {
		return nil, err
	}
	// With more outlets the login stays, since signing in again for each could sign the others out.
	if len(outlets) == 1 {
		err = s.Table.Commit(ctx, table.Delete(&l).Regardless())
	}
	if created {
		return httpapi.Answer(http.StatusCreated, scope), err
	}
	return httpapi.OK(scope), err
}

// enroll signs in the store that the request names, or else registers or renews the chosen outlet's.
func (s signIn) enroll(ctx context.Context, by actor.Actor, request GoPayCode, outlets []outlet, credentials scopes.Credentials) (scope scopes.ScopeView, created bool, err error) {
	storeOf := func(o outlet) scopes.ScopeRequest {
		return scopes.ScopeRequest{Name: o.name, Provider: providerName, MerchantID: o.merchantID, StaticQRIS: o.qris, Credentials: &credentials, Settings: request.Settings}
	}
	if request.ScopeID != "" {
		var stores []scopes.ScopeRequest
		for _, o := range outlets {
			stores = append(stores, storeOf(o))
		}
		scope, err = s.Connect(ctx, by, request.ScopeID, stores)
		return scope, false, err
	}
	chosen, err := choose(outlets, strings.TrimSpace(request.OutletID))
	if err != nil {
		return scope, false, err
	}
	chosen.qris = cmp.Or(chosen.qris, request.StaticQRIS)
	scope, created, err = s.Enroll(ctx, by, storeOf(chosen))
	if rejection, ok := errors.AsType[*reject.Error](err); ok && rejection.Field == "staticQris" && chosen.qris == "" {
		return scope, false, ErrQRISNeeded.Because("qris_needed", `GoPay shows no QRIS for "{store}"; give the one on its sticker`, chosen.name).In("staticQris")
	}
	return scope, created, err
}

// redeem trades the code for credentials, or returns those that it has already bought.
func (s signIn) redeem(ctx context.Context, l *login, otp string) (scopes.Credentials, error) {
	held, err := s.beginTry(ctx, l, otp)
	switch {
	case err != nil:
		return scopes.Credentials{}, err
	case held.OTP == otp:
		return *held.Credentials, nil
	case held.Credentials != nil:
		return scopes.Credentials{}, wrongCode(l)
	}
	credentials, err := s.gopay.exchange(ctx, "otp", proof{OTP: otp, OTPToken: held.OTPToken}, scopes.Credentials{Token: held.OTPToken, RefreshToken: otp})
	if errors.Is(err, poller.ErrSignedOut) {
		return credentials, wrongCode(l)
	} else if err != nil {
		return credentials, failed("check the code", err)
	}
	l.ExpiresAt = s.Now().Add(loginLife) // time to choose an outlet
	return credentials, s.save(context.WithoutCancel(ctx), l, session{OTP: otp, Credentials: &credentials})
}

// beginTry opens the login and, unless the code is known to be right, counts a try before GoPay sees it.
func (s signIn) beginTry(ctx context.Context, l *login, otp string) (held session, err error) {
	err = table.Retry(ctx, func() (err error) {
		if err := s.Table.Load(ctx, l); err != nil {
			return err
		}
		if !l.Exists() || !l.isOpen(s.Now()) {
			return reject.NotFound.Because("login_ended", "this login is unknown, finished or expired; ask for a new code").In("loginId")
		}
		held, err = l.Session.Open(s.Secret, l.ID)
		if err != nil || held.OTP == otp {
			return err
		}
		if err := l.try(); err != nil {
			return err
		}
		return s.Table.Commit(ctx, table.Put(l))
	})
	return held, err
}

// save has no condition: a try that was counted meanwhile must not cost what the code bought.
func (s signIn) save(ctx context.Context, l *login, held session) (err error) {
	l.Session, err = secret.Seal(s.Secret, l.ID, held)
	if err != nil {
		return err
	}
	return s.Table.Commit(ctx, table.Put(l).Regardless())
}

func wrongCode(l *login) error {
	return reject.Field("otp", "wrong_code", "GoPay did not accept this code; tries left: {tries}", maxTries-l.Tries)
}

// failed tells the merchant why a call to GoPay did not work.
func failed(action string, err error) error {
	if errors.Is(err, errRateLimited) {
		return reject.LimitReached.Because("gopay_rate_limit", "GoPay has had too many requests to {action}; wait a few minutes", action)
	}
	return reject.Unavailable.Because("gopay_failed", "GoPay did not {action}: {cause}; try again", action, err)
}
