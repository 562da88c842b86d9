package statement

import (
	"slices"

	"lunas/shared/platform/reject"
)

// SkippedRow is a row that is not the store's money, or could not be read.
type SkippedRow struct {
	Line   int               `json:"line" doc:"Of the file or the sheet, from 1."`
	Reason string            `json:"reason" doc:"Why it was skipped, in English."`
	Cause  string            `json:"cause" example:"not_qris" doc:"The same for all rows that are skipped for one kind of reason."`
	Values map[string]string `json:"values,omitempty" doc:"The figures and names that the reason holds."`
}

// skip words why one row is left out, as a rejection does for a whole request.
func skip(cause, message string, values ...any) *reject.Error {
	return reject.Invalid.Because(cause, message, values...)
}

func (e entry) skippedRow() SkippedRow {
	return SkippedRow{Line: e.line, Reason: e.skipped.Message, Cause: e.skipped.Reason, Values: e.skipped.Values}
}

// routineCauses skip rows of a good report too, so any other cause says more of why a file gave nothing.
var routineCauses = []string{"summary_line", "food_order", "not_a_payment", "not_qris", "other_feature", "till_entry"}

// checkAnyTaken refuses a file whose every row is skipped, with the main cause.
func checkAnyTaken(entries []entry) error {
	if len(entries) == 0 {
		return nil // the report of a day without sales
	}
	counts := map[string]int{}
	for _, e := range entries {
		if e.skipped == nil || e.payout != nil {
			return nil
		}
		counts[e.skipped.Reason]++
	}
	weight := func(e entry) int {
		if slices.Contains(routineCauses, e.skipped.Reason) {
			return counts[e.skipped.Reason]
		}
		return len(entries) + counts[e.skipped.Reason]
	}
	example := slices.MaxFunc(entries, func(a, b entry) int { return weight(a) - weight(b) })
	rejection := reject.Field("body", "all_rows_skipped", "nothing was imported, because every row is skipped; {count} of {rows} are like line {line}: {why}",
		counts[example.skipped.Reason], len(entries), example.line, example.skipped.Message)
	rejection.Values["cause"] = example.skipped.Reason
	return rejection
}
