package members

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/reject"
)

const (
	tokenPurpose = "member tokens"
	tokenLife    = 30 * time.Second
	// tokenLead allows for the rounding of the issue time, and for two functions' clocks to differ.
	tokenLead = 2 * time.Second
	// tokenCycle is how many seconds the token's eight digits can count.
	tokenCycle = 100_000_000
)

// The codes of a token that is rejected.
const (
	ErrTokenInvalid reject.Code = "TOKEN_INVALID"
	ErrTokenExpired reject.Code = "TOKEN_EXPIRED"
)

var (
	errForged  = ErrTokenInvalid.Because("token_invalid", "this is not a member token that Lunas has issued").In("token")
	errExpired = ErrTokenExpired.Because("token_expired", "it is over 30 seconds old; scan the member's screen again").In("token")
)

// signToken spells a member's token for a whole second (P1).
func signToken(key []byte, memberID string, issued time.Time) string {
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s|%d", memberID, issued.Unix())
	return fmt.Sprintf("SH|%s|%08d|%s", memberID, issued.Unix()%tokenCycle, base32.StdEncoding.EncodeToString(mac.Sum(nil))[:6])
}

// readToken returns the member of a genuine token, with an error unless it is also fresh.
func readToken(keys [][]byte, token string, now time.Time) (memberID string, err error) {
	token = strings.ToUpper(strings.TrimSpace(token)) // a scanner types it, Enter and Caps Lock included
	parts := strings.Split(token, "|")
	if len(parts) != 4 {
		return "", errForged
	}
	second, err := strconv.ParseUint(parts[2], 10, 32)
	if err != nil {
		return "", errForged
	}
	// The latest moment with these last digits. For a token from the future that is years ago, which its MAC does not cover.
	latest := now.Add(tokenLead).Unix()
	issued := time.Unix(latest-(latest-int64(second))%tokenCycle, 0)
	signedWith := func(key []byte) bool { return hmac.Equal([]byte(token), []byte(signToken(key, parts[1], issued))) }
	if !slices.ContainsFunc(keys, signedWith) {
		return "", errForged
	}
	if now.Sub(issued) > tokenLife {
		return parts[1], errExpired
	}
	return parts[1], nil
}
