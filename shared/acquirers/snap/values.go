package snap

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"lunas/shared/platform/clock"
	"lunas/shared/platform/upstream"
)

// Reference derives a request's reference from an id. 25 digits fit every acquirer's limits.
func Reference(id string) string {
	digest := sha256.Sum256([]byte(id))
	digits := new(big.Int).SetBytes(digest[:]).String()
	return "1" + digits[len(digits)-24:] // no leading zero, for whoever takes it as a number
}

type money struct {
	Value    upstream.Text `json:"value"`
	Currency string        `json:"currency"`
}

func rupiah(amount int64) money { return money{upstream.Text(fmt.Sprintf("%d.00", amount)), "IDR"} }

// whole returns the amount, or zero unless it is a positive number of whole rupiah.
func (m money) whole() int64 {
	units, sen, _ := strings.Cut(string(m.Value), ".")
	amount, err := strconv.ParseInt(units, 10, 40)
	if err != nil || strings.Trim(sen, "0") != "" || m.Currency != "IDR" {
		return 0
	}
	return max(0, amount)
}

func timestamp(t time.Time) string { return t.In(clock.Jakarta).Format(time.RFC3339) }

// timeOf returns zero for what it cannot read. A time without a zone is Jakarta's.
func timeOf(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime} {
		if t, err := time.ParseInLocation(layout, text, clock.Jakarta); err == nil {
			return t.UTC()
		}
	}
	return time.Time{}
}
