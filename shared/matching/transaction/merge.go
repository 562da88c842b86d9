package transaction

import "fmt"

// Merge is the first half of Decide: which transaction the observation is of, and what is then known of it.
func Merge(e Evidence, o Observation) Decision {
	named := Unchanged(e.Named)
	moves := e.Named.Moves(o)
	if moves {
		named.After.moveTo(e.Counters)
	} else if e.Named.learnsOwner(o) {
		named.After.NoteOwner(o)
	}
	if e.Named.disprovedBy(o, "") {
		named.After.partFrom(o.Source, "")
	}
	revised := moves || named.After.RevisedBy(o)
	named.After = named.After.After(o, e.Counters)

	twin := e.twin(o)
	newPair := twin.Exists() && twin.ID != e.Paired.ID && twin.ID != e.Repeated.ID
	switch {
	case newPair && o.FromPhone() && twin.outOfView():
		return waitBeside(twin, named, o)
	case newPair && twin.Outcome == Dismissed && len(twin.Refunds) == 0:
		return supersede(twin, named)
	case newPair && twin.Outcome == Dismissed: // its refunds need it as their parent, so it stays, and is no longer dismissed
		d := e.mergeInto(twin, named, o)
		d.After.Resolution, d.Judged = nil, true
		return d
	case twin.Exists():
		return e.mergeInto(twin, named, o)
	case e.ambiguous(o):
		named.After.doubt(e.Unreported, o)
		return Decision{Revision: named, Judged: true}
	case e.Overtaken.Exists() && e.Named.Outcome == Dismissed: // a person need not dismiss it again
		named.After.doubt(e.Overtaken, o)
		named.After.Resolution = e.Named.Resolution
		return Decision{Revision: named}
	case e.Overtaken.Exists():
		named.After.doubt(e.Overtaken, o)
		return Decision{Revision: named, Judged: true}
	default:
		named.After.releaseOthers()
		parted := named.After.SameAs != ""
		named.After.SameAs = ""
		return Decision{Revision: named, Judged: revised || parted || named.FailureChanged(), LookAgain: e.Stranded.Exists()}
	}
}

// mergeInto makes the observation's own transaction a second name for its twin, which takes the report.
func (e Evidence) mergeInto(twin Transaction, named Revision, o Observation) Decision {
	named.After.SameAs, named.After.Outcome, named.After.PaymentID = twin.ID, "", ""
	d := Decision{Revision: Unchanged(twin), Alias: &named}
	t := &d.After
	if twin.disprovedBy(o, named.After.ID) {
		t.partFrom(o.Source, named.After.ID)
	}
	revised := t.RevisedBy(o)
	*t = t.After(o, e.Counters)
	if e.Named.SameAs != twin.ID && named.After.State == RowFailed && o.Row.State == RowReceived {
		failure := o // an old statement brings home a row that has failed since
		failure.Row.State, failure.Row.Status = RowFailed, named.After.Status
		*t = t.After(failure, e.Counters)
	}
	if !twin.ReportedBy(o.Source) && t.ReportedBy(o.Source) {
		own, _ := named.After.SourceNamed(o.Source)
		added := &t.Sources[len(t.Sources)-1]
		added.Under, added.EverFailed = named.After.ID, own.EverFailed
	}
	if e.Named.SameAs != twin.ID && !named.After.InOtherStore(o) {
		t.takeSourcesOf(named.After)
	}
	if first := &t.Sources[0]; (fromProvider(first.Source) || t.FirstFromPhone()) && first.At.IsZero() && !t.Time.Equal(twin.Time) {
		first.At = twin.Time // kept so that the row gets its own time back if either moves to another store
	}
	d.Judged = revised || d.FailureChanged()
	return d
}

// doubt keeps a notification that may be of a known sale from counting, until a person says what it is.
func (t *Transaction) doubt(sale Transaction, o Observation) {
	t.SameAs, t.Resolution = "", nil
	t.Doubtful, t.Text = true, fmt.Sprintf(doubtLateNotification, sale.ID)+TextSeparator+o.Row.Text
}

// twin returns the transaction that is the same money under another name (Q5).
func (e Evidence) twin(o Observation) Transaction {
	switch {
	case e.Paired.Exists() && !e.Paired.partedFrom(e.Named) && !e.Named.Moves(o) && !e.pairedByMistake(o):
		return e.Paired
	case o.FromPhone() && e.Unreported.Exists() && !e.ambiguous(o):
		return e.Unreported
	case e.Repeated.Exists() || o.FromPhone():
		return e.Repeated
	default:
		return e.Unreported
	}
}

// SeeksTwin reports whether the observation's money may be stored under a name that it is not yet paired with.
// That includes a second name that is parting from its transaction, since its own notification may be stored already.
func (e Evidence) SeeksTwin(o Observation) bool {
	undoes := o.Row.State == RowFailed || o.Row.State == RowRefunded
	parts := e.Paired.Exists() && e.pairedByMistake(o) && e.Named.Certain() && !undoes
	return parts || e.Named.MayPair(o)
}

// ambiguous reports whether a notification could be of an earlier sale, and could also be new money that pays a payment.
func (e Evidence) ambiguous(o Observation) bool {
	asNew := e.Named.After(o, e.Counters)
	paidRival := e.Unreported.Paid() == e.Rival.ID // in a commit that may be only half visible
	return o.FromPhone() && e.Unreported.Exists() && !paidRival && Match(asNew, e.Rival) == Settled
}

// pairedByMistake reports whether the observation's source turns out to have an id for each of a pair.
func (e Evidence) pairedByMistake(o Observation) bool {
	if e.Paired.disprovedBy(o, e.Named.ID) { // another of its second names is the mistaken one
		return false
	}
	return !e.Named.InOtherStore(o) && !e.Named.ReportedBy(o.Source) && e.Paired.ReportedBy(o.Source) && e.Named.Amount == o.Row.Amount
}
