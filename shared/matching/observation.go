package matching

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

func kindOf(sourceName string) string {
	kind, _, _ := strings.Cut(sourceName, "/")
	return kind
}

// fromProvider reports whether a source shows the provider's own records, whose ids are unique among all stores.
func fromProvider(sourceName string) bool {
	return sourceName == FeedSource || kindOf(sourceName) == StatementSource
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
}

// time is the row's own or, without one, when it was seen (Q6).
func (o Observation) time() time.Time { return cmp.Or(o.Row.Time, o.SeenAt) }

func (o Observation) fromPhone() bool { return kindOf(o.Source) == PhoneSource }

// source is what a transaction remembers of one source that has reported it.
type source struct {
	Source   string `json:"source"`
	Content  string `json:"content,omitempty"` // of a row that had neither id nor time
	Doubtful bool   `json:"doubtful,omitzero"`
	// At is when the Content was seen, or the time that a pushed id came with.
	At time.Time `json:"at,omitzero"`
	// HadID is set if a notification gave the provider's id.
	HadID bool `json:"hadId,omitzero"`
	// Under is the second name under which the source reported it, if it was paired.
	Under string `json:"under,omitempty"`
	// Parted is such a name that has turned out to be of another sale.
	Parted string `json:"parted,omitempty"`
	// Failed is set once the source has called the row failed.
	Failed bool `json:"failed,omitzero"`
}

func (o Observation) source() source {
	row := o.Row
	seen := source{Source: o.Source, Doubtful: row.Doubtful, HadID: o.fromPhone() && row.ProviderID != "", Failed: row.State == RowFailed}
	switch {
	case row.ProviderID == "" && row.Tag == "" && row.Time.IsZero():
		seen.Content, seen.At = row.content(), o.SeenAt
	case row.ProviderID != "" && o.Source == PushSource && row.State == RowReceived:
		seen.At = row.Time
	}
	return seen
}

// sourceNamed returns what the transaction remembers of a source, and whether that has reported it.
func (t *Transaction) sourceNamed(name string) (source, bool) {
	at := slices.IndexFunc(t.Sources, func(s source) bool { return s.Source == name })
	if at < 0 {
		return source{}, false
	}
	return t.Sources[at], true
}

func (t *Transaction) reportedBy(name string) bool {
	_, reported := t.sourceNamed(name)
	return reported
}

func (t *Transaction) reportedByProvider() bool {
	return slices.ContainsFunc(t.Sources, func(s source) bool { return fromProvider(s.Source) })
}

// reportedOnlyBy reports whether all its sources are of one kind.
func (t *Transaction) reportedOnlyBy(kind string) bool {
	return !slices.ContainsFunc(t.Sources, func(s source) bool { return kindOf(s.Source) != kind })
}
