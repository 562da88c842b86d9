package transaction

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lunas/shared/platform/audit"
)

// The sources. What follows a slash in a source's name sets it apart for pairing, and is not shown.
const (
	FeedSource      = "feed"
	StatementSource = "statement"
	PushSource      = "push"
	PhoneSource     = "notification"
	PersonSource    = "person"
)

// KindOf returns a source's name without what sets it apart for pairing.
func KindOf(sourceName string) string {
	kind, _, _ := strings.Cut(sourceName, "/")
	return kind
}

// fromProvider reports whether a source shows the provider's own records, whose ids are unique among all stores.
func fromProvider(sourceName string) bool {
	return sourceName == FeedSource || KindOf(sourceName) == StatementSource
}

// Observation is a row as one source reported it at one moment.
type Observation struct {
	// TransactionID is the row's name within its store. SharedID, if it has one, is its name in the whole installation.
	TransactionID string    `json:"transactionId"`
	SharedID      string    `json:"sharedId,omitempty"`
	ScopeID       string    `json:"-"` // the command has it
	Source        string    `json:"source"`
	Row           Row       `json:"row"`
	SeenAt        time.Time `json:"seenAt"`
	// Act is the import that brought the row, if one did.
	Act audit.Entry `json:"act,omitzero"`
	// CountedElsewhere is set if the row has been sure money at a store where its statement was imported by mistake.
	CountedElsewhere bool `json:"-"`
}

// Time is the row's own or, without one, when it was seen (Q6).
func (o Observation) Time() time.Time { return cmp.Or(o.Row.Time, o.SeenAt) }

// FromPhone reports whether it is a notification, whose time is when the phone showed it.
func (o Observation) FromPhone() bool { return KindOf(o.Source) == PhoneSource }

// Source is what a transaction remembers of one source that has reported it.
type Source struct {
	Source   string `json:"source"`
	Content  string `json:"content,omitempty"` // of a row that had neither id nor time
	Doubtful bool   `json:"doubtful,omitzero"`
	// At is when the Content was seen, the time that a pushed id came with, or the source's own time that its pair's has replaced.
	At time.Time `json:"at,omitzero"`
	// HadID is set if a notification gave the provider's id.
	HadID bool `json:"hadId,omitzero"`
	// Under is the second name under which the source reported it, if it was paired.
	Under string `json:"under,omitempty"`
	// Parted is such a name that has turned out to be of another sale.
	Parted string `json:"parted,omitempty"`
	// EverFailed is set once the source has called the row failed, and stays set if that is overruled.
	EverFailed bool `json:"failed,omitzero"`
	// DisputedAt is when it called the row failed again after that, unless a source has called it paid since.
	DisputedAt time.Time `json:"disputedAt,omitzero"`
	// Undoing is what it has said against the money, and still stands.
	Undoing Undoing `json:"undoing,omitzero"`
}

// Memory is what a transaction remembers of the observation.
func (o Observation) Memory() Source {
	row := o.Row
	seen := Source{Source: o.Source, Doubtful: row.Doubtful, HadID: o.FromPhone() && row.ProviderID != "", EverFailed: row.State == RowFailed}
	switch {
	case row.ProviderID == "" && row.Tag == "" && row.Time.IsZero():
		seen.Content, seen.At = row.content(), o.SeenAt
	case row.ProviderID != "" && o.Source == PushSource && row.State == RowReceived:
		seen.At = row.Time
	}
	return seen
}

// SourceNamed returns what the transaction remembers of a source, and whether that has reported it.
func (t *Transaction) SourceNamed(name string) (Source, bool) {
	at := slices.IndexFunc(t.Sources, func(s Source) bool { return s.Source == name })
	if at < 0 {
		return Source{}, false
	}
	return t.Sources[at], true
}

// ReportedBy reports whether the source of that name has reported it.
func (t *Transaction) ReportedBy(name string) bool {
	_, reported := t.SourceNamed(name)
	return reported
}

// ReportedByProvider reports whether a feed or a statement has reported it.
func (t *Transaction) ReportedByProvider() bool {
	return slices.ContainsFunc(t.Sources, func(s Source) bool { return fromProvider(s.Source) })
}

// FirstFromPhone reports whether a notification was the first to tell of it.
func (t *Transaction) FirstFromPhone() bool {
	return len(t.Sources) > 0 && KindOf(t.Sources[0].Source) == PhoneSource
}

// reportedOnlyBy reports whether all its sources are of one kind.
func (t *Transaction) reportedOnlyBy(kind string) bool {
	return !slices.ContainsFunc(t.Sources, func(s Source) bool { return KindOf(s.Source) != kind })
}
