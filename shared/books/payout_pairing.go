package books

import (
	"cmp"
	"context"
	"time"

	"lunas/shared/platform/audit"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
)

// payoutReach is how far apart a statement and a person may date one payout: it can take two working days to reach the bank.
const payoutReach = 4 * 24 * time.Hour

// telling is one reference under which a payout was told, by a person or by a statement.
type telling struct {
	table.Stored
	ScopeID   string    `json:"scopeId"`
	Amount    Amount    `json:"amount"`
	At        time.Time `json:"at"`
	PayoutID  string    `json:"payoutId"`
	Statement bool      `json:"statement,omitzero"`
	// Paired is set once the other has told of it too.
	Paired bool `json:"paired,omitzero"`
}

func (t *telling) Place() table.Place {
	return table.Place{Key: table.Key{PK: "payouts-of#" + t.ScopeID + "#" + t.Amount.String(), SK: table.TimeKey(t.At) + t.PayoutID}}
}

// payoutGuard is written with each of a store's payouts, so that of two who find no twin, the second looks again.
type payoutGuard struct {
	table.Stored
	ScopeID string `json:"scopeId"`
}

func (g *payoutGuard) Place() table.Place {
	return table.Place{Key: table.Key{PK: "payouts-of#" + g.ScopeID, SK: "guard"}}
}

// secondName is a reference that turned out to be of a payout which the books had.
type secondName struct {
	table.Stored
	// Told is the payout as it was told under this reference, and PayoutID the one that it is.
	Told     Payout `json:"told"`
	PayoutID string `json:"payoutId"`
}

func (n *secondName) Place() table.Place {
	return table.Place{Key: table.Key{PK: "payout-names", SK: n.Told.ID}}
}

func (r PayoutRequest) payout(keyID string, now time.Time) Payout {
	return Payout{
		ID: "pyo_" + ids.Derived(r.ScopeID, r.Reference), ScopeID: r.ScopeID, Reference: r.Reference,
		Amount: r.Amount, Deductions: r.Deductions, At: cmp.Or(r.At, now), KeyID: keyID, CreatedAt: now,
	}
}

// ReportPayout books a payout that a statement shows, once for its reference, unless a person has recorded it.
func ReportPayout(ctx context.Context, t *table.Table, request PayoutRequest, keyID string, now time.Time) error {
	request.At = request.At.UTC().Truncate(time.Millisecond)
	return table.Retry(ctx, func() error {
		_, _, err := tellPayout(ctx, t, request.payout(keyID, now), true, audit.Entry{})
		return err
	})
}

// tellPayout returns the payout that the books then have. If its reference had been used, earlier is what was told under it.
// The act, which is a person's, is stored about that payout.
func tellPayout(ctx context.Context, t *table.Table, told Payout, byStatement bool, act audit.Entry) (p Payout, earlier *Payout, err error) {
	p, name, guard := told, secondName{Told: told}, payoutGuard{ScopeID: told.ScopeID}
	switch err := t.Load(ctx, &p, &name, &guard); {
	case err != nil:
		return p, nil, err
	case p.Exists():
		return p, &p, nil
	case name.Exists():
		p = Payout{ID: name.PayoutID}
		err := t.Load(ctx, &p)
		return p, &name.Told, err
	}

	mine := telling{ScopeID: told.ScopeID, Amount: told.Amount, At: told.At, PayoutID: told.ID, Statement: byStatement}
	other, twin, err := mine.twin(ctx, t)
	if err != nil {
		return p, nil, err
	}
	if !twin.Exists() {
		act.Subject = p.ID
		writes := append(Record(p.entry(), told.CreatedAt), act.Writes()...)
		err = t.Commit(ctx, append(writes, table.Put(&p), table.Put(&mine), table.Put(&guard))...)
		return p, nil, err
	}

	booked := twin.entry()
	if twin.Deductions.IsZero() {
		twin.Deductions, twin.DeductionsLater = told.Deductions, true // which only one of them may know of
	}
	other.Paired, name.PayoutID, act.Subject = true, twin.ID, twin.ID
	writes := append(Correct([]Entry{booked}, []Entry{twin.entry()}, told.CreatedAt), act.Writes()...)
	err = t.Commit(ctx, append(writes, table.Put(&twin), table.Put(&other), table.Put(&name), table.Put(&guard))...)
	return twin, nil, err
}

// twin returns the earliest standing payout of the amount, within reach, that only the other has told of. It may be absent.
func (t *telling) twin(ctx context.Context, items *table.Table) (telling, Payout, error) {
	near := table.Range{PK: t.Place().PK, From: table.TimeKey(t.At.Add(-payoutReach)), To: table.TimeKeyEnd(t.At.Add(payoutReach)), Limit: 20}
	for other, err := range table.All[telling](ctx, items, near) {
		if err != nil {
			return other, Payout{}, err
		}
		if other.Paired || other.Statement == t.Statement {
			continue
		}
		p := Payout{ID: other.PayoutID}
		if err := items.Load(ctx, &p); err != nil || p.ReversedAt.IsZero() {
			return other, p, err
		}
	}
	return telling{}, Payout{}, nil
}
