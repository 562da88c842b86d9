package acquirers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"lunas/shared/acquirers/snap"
	"lunas/shared/platform/table"
	"lunas/shared/scopes"
)

// link is one run's way to a store's acquirer.
type link struct {
	*Service
	store *scopes.Store
	token accessToken
}

// link reads a store, its token and any other records.
func (s *Service) link(ctx context.Context, scopeID string, others ...table.Record) (l *link, err error) {
	l = &link{Service: s, token: accessToken{ScopeID: scopeID}}
	l.store, err = s.payments.Scopes.Load(ctx, scopeID, append(others, &l.token)...)
	return l, err
}

// callError is an acquirer's refusal or its failure to answer, as opposed to trouble of Lunas's own.
type callError struct{ error }

func (e callError) Unwrap() error { return e.error }

func answerOf(err error) error {
	if err == nil {
		return nil
	}
	return callError{err}
}

// unusable is for credentials that cannot be sent at all.
func unusable(cause error) error { return callError{fmt.Errorf("%w: %w", snap.ErrCredentials, cause)} }

// unanswered reports whether a call came to nothing in a way that asking later may mend. Any other error is a job's failure.
func unanswered(err error) bool {
	_, upstream := errors.AsType[callError](err)
	return upstream || errors.Is(err, errTokenAwaited)
}

// call makes one transaction, and notes what that shows of the acquirer's health.
func (l *link) call(ctx context.Context, transact func(snap.Session) error) error {
	err := l.withToken(ctx, transact)
	failure, upstream := errors.AsType[callError](err)
	switch {
	case err != nil && !upstream:
		return err
	case err == nil || errors.Is(err, snap.ErrRefused) || errors.Is(err, snap.ErrRepeated):
		l.noteHealth(ctx, nil) // it is about one transaction, and shows that the acquirer is there
	default:
		slog.WarnContext(ctx, "acquirer call failed", "scope", l.store.Scope.ID, "error", failure)
		l.noteHealth(ctx, failure)
	}
	return err
}

func (l *link) withToken(ctx context.Context, transact func(snap.Session) error) error {
	scope := &l.store.Scope
	credentials, err := scope.Credentials.Open(l.Secret, scope.ID)
	if err != nil {
		return unusable(err)
	}
	session := snap.Session{Client: l.client, Partner: snap.Partner{
		MerchantID: scope.Registered.MerchantID, ClientID: credentials.ClientID, ClientSecret: credentials.ClientSecret,
		PartnerID: credentials.PartnerID, ChannelID: credentials.ChannelID,
	}}
	for range 2 { // a token may be revoked before its end
		session.Token, err = l.accessToken(ctx, credentials, session.Token)
		if err != nil {
			return err
		}
		err = transact(session)
		if !errors.Is(err, snap.ErrToken) {
			break
		}
	}
	return answerOf(err)
}

func (l *link) query(ctx context.Context, of snap.References) (t snap.Transaction, err error) {
	err = l.call(ctx, func(s snap.Session) (err error) {
		t, err = s.Query(ctx, of)
		return err
	})
	return t, err
}

func (l *link) skew() time.Duration { return l.store.Scope.Settings.Skew() }

// plausible returns the acquirer's time for what was asked of it, or zero if that cannot be right. It would date the books.
func (l *link) plausible(at, asked time.Time) time.Time {
	if at.Before(asked.Add(-l.skew()-time.Second)) || at.After(l.Now().Add(l.skew())) {
		return time.Time{}
	}
	return at
}
