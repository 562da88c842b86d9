package auth

import (
	"context"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/secret"
)

const (
	// customerPrefix tells a token from a key, so that not even a forged one costs a table call.
	customerPrefix  = "lunas_customer_"
	customerPurpose = "customer tokens"
	customerLife    = time.Hour
	// afterlife is how long an expired token still tells who its customer is. It outlasts an order placed at the last moment.
	afterlife = time.Hour
	// clockSkew allows for the clocks of two functions to differ.
	clockSkew = time.Minute
)

// CustomerToken signs a token that reaches one account. It is not stored, but names the key that asked for it, and ends with that key.
func CustomerToken(s secret.Secret, by actor.Actor, accountID string, now time.Time) (token string, expiresAt time.Time, err error) {
	claims := jwt.RegisteredClaims{Issuer: by.KeyID, Subject: accountID, ExpiresAt: jwt.NewNumericDate(now.Add(customerLife))}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(s.Key(customerPurpose))
	return customerPrefix + signed, claims.ExpiresAt.Time, err
}

func (k *Keys) customer(ctx context.Context, signed string) (actor.Actor, error) {
	if !k.Tokens.Held() { // on AWS, only a route that customers may call can check their tokens
		return actor.Actor{}, reject.Forbidden.Because("not_for_customers", "a customer's token may not call this route")
	}
	var (
		claims jwt.RegisteredClaims
		keys   jwt.VerificationKeySet
	)
	for _, key := range k.Tokens.Keys(customerPurpose) {
		keys.Keys = append(keys.Keys, key)
	}
	_, err := jwt.ParseWithClaims(signed, &claims, func(*jwt.Token) (any, error) { return keys, nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithStrictDecoding(),
		jwt.WithExpirationRequired(), jwt.WithLeeway(afterlife), jwt.WithTimeFunc(k.Now))
	// A token that was signed while the clock was ahead must not last the longer for it.
	postdated := err == nil && claims.ExpiresAt.Sub(k.Now()) > customerLife+clockSkew
	switch {
	case errors.Is(err, jwt.ErrTokenExpired) || postdated:
		return actor.Actor{}, actor.ErrTokenExpired
	case err != nil || claims.Subject == "":
		return actor.Actor{}, reject.Unauthorized.Because("customer_token_invalid", "the customer token is not one that this Lunas signed")
	}
	issuer, found, err := k.recall(ctx, claims.Issuer)
	if err != nil {
		return actor.Actor{}, err
	}
	if !found || issuer.Revoked || issuer.expired(k.Now()) {
		return actor.Actor{}, reject.Unauthorized.Because("customer_token_expired", "the customer token has ended with the key that issued it; ask the merchant's server for a new one")
	}
	customer := actor.Actor{Role: actor.Customer, AccountID: claims.Subject}
	if !k.Now().Before(claims.ExpiresAt.Time) {
		customer.ExpiredAt = claims.ExpiresAt.Time
	}
	return customer, nil
}
