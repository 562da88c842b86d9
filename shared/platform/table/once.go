package table

import "slices"

// Once drops the later puts of each record, for a commit in which several steps have changed one.
// A put stores the record as it stands at the commit, so the first says all.
func Once(writes []Write) []Write {
	seen := map[Record]bool{}
	return slices.DeleteFunc(writes, func(w Write) bool {
		record := w.Stores()
		repeated := record != nil && seen[record]
		seen[record] = true
		return repeated
	})
}
