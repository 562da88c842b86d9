package payments

import "time"

// slowIssue is the delay past which a payment's time runs from its issue, so that the buyer gets all of it.
const slowIssue = 3 * time.Second

// TimeIfIssued returns when the payment's time to pay starts and ends, if it is given its code now.
func (p *Payment) TimeIfIssued(now time.Time) (start, end time.Time) {
	if now.Sub(p.CreatedAt) > slowIssue {
		return now, now.Add(p.ExpiresAt.Sub(p.CreatedAt))
	}
	return p.CreatedAt, p.ExpiresAt
}
