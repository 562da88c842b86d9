package points

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/httpapi"
)

const (
	tokenPurpose = "member tokens"
	tokenLife    = 30 * time.Second
	// tokenLead allows for the rounding of the issue time, and for two functions' clocks to differ.
	tokenLead = 2 * time.Second
	// tokenCycle is how many seconds the token's eight digits can count.
	tokenCycle = 100_000_000
)

// signToken spells a member's token for a whole second (P1).
func signToken(key []byte, memberID string, issued time.Time) string {
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s|%d", memberID, issued.Unix())
	return fmt.Sprintf("SH|%s|%08d|%s", memberID, issued.Unix()%tokenCycle, base32.StdEncoding.EncodeToString(mac.Sum(nil))[:6])
}

// readToken returns the member of a token that is genuine and fresh.
func readToken(keys [][]byte, token string, now time.Time) (memberID string, err error) {
	invalid := httpapi.Refuse(http.StatusUnprocessableEntity, "TOKEN_INVALID", "token: this is not a member token that Lunas has issued")
	token = strings.ToUpper(strings.TrimSpace(token)) // a scanner types it, Enter and Caps Lock included
	parts := strings.Split(token, "|")
	if len(parts) != 4 {
		return "", invalid
	}
	second, err := strconv.ParseUint(parts[2], 10, 32)
	if err != nil {
		return "", invalid
	}
	// The latest moment with these last digits. For a token from the future that is years ago, which its MAC does not cover.
	latest := now.Add(tokenLead).Unix()
	issued := time.Unix(latest-(latest-int64(second))%tokenCycle, 0)
	signedWith := func(key []byte) bool { return hmac.Equal([]byte(token), []byte(signToken(key, parts[1], issued))) }
	if !slices.ContainsFunc(keys, signedWith) {
		return "", invalid
	}
	if now.Sub(issued) > tokenLife {
		return "", httpapi.Refuse(http.StatusUnprocessableEntity, "TOKEN_EXPIRED", "token: it is over 30 seconds old; scan the member's screen again")
	}
	return parts[1], nil
}
