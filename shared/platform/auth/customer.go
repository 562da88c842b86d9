package auth

import (
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/secret"
)

const (
	// customerPrefix tells a token from a key, so that not even a forged one costs a table call.
	customerPrefix  = "lunas_customer_"
	customerPurpose = "customer tokens"
	customerLife    = time.Hour
)

// CustomerToken signs a token that reaches one account. It is not stored, and so cannot be revoked.
func CustomerToken(s secret.Secret, accountID string, now time.Time) (token string, expiresAt time.Time, err error) {
	claims := jwt.RegisteredClaims{Subject: accountID, ExpiresAt: jwt.NewNumericDate(now.Add(customerLife))}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(s(customerPurpose))
	return customerPrefix + signed, claims.ExpiresAt.Time, err
}

func (k *Keys) customer(signed string) (actor.Actor, error) {
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(signed, &claims, func(*jwt.Token) (any, error) { return k.Secret(customerPurpose), nil },
		jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithStrictDecoding(),
		jwt.WithExpirationRequired(), jwt.WithTimeFunc(k.Now))
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return actor.Actor{}, httpapi.Unauthorized("the customer token has expired; ask the merchant's server for a new one")
	case err != nil || claims.Subject == "":
		return actor.Actor{}, httpapi.Unauthorized("the customer token is not one that this Lunas signed")
	default:
		return actor.Actor{Role: actor.Customer, AccountID: claims.Subject}, nil
	}
}
