package transaction

import "slices"

// Nobody looks at a row that was dismissed or has failed, so sure money is never merged into one.
// But another source's report may be of the same sale, and the two must not both count (Q5).

// outOfView reports whether a person has dismissed the money, or a source has taken it back.
func (t *Transaction) outOfView() bool { return t.Outcome == Dismissed || t.State == RowFailed }

// waitBeside leaves a notification in the inbox as doubtful. The sale counts as notified, so it puts no later notification in doubt.
func waitBeside(sale Transaction, notification Revision, o Observation) Decision {
	notification.After.doubt(sale, o)
	noted := Unchanged(sale)
	noted.After.NoteSource(o, false)
	return Decision{Revision: notification, Judged: true, Alias: &noted}
}

// supersede has a report with the sale's own time take a dismissed row's place, and be judged on its own.
func supersede(dismissed Transaction, report Revision) Decision {
	t := &report.After
	t.SameAs = ""
	for _, s := range dismissed.Sources {
		if !t.ReportedBy(s.Source) {
			s.Under, s.Parted = dismissed.ID, ""
			t.Sources = append(slices.Clip(t.Sources), s)
		}
	}
	second := Unchanged(dismissed)
	second.After.SameAs, second.After.Outcome, second.After.PaymentID, second.After.Resolution = t.ID, "", "", nil
	return Decision{Revision: report, Judged: true, Alias: &second}
}
