package statement

import (
	"slices"
	"strings"
)

// checkColumns refuses a row whose cells have moved, as they do when a spreadsheet splits a store's name at its comma.
// Some cells may still land in their columns. The row would then be stored under a false id, and its original added beside it.
func (r record) checkColumns(cells []string) error {
	moved, found := r.movedColumn(cells)
	if !found {
		return nil
	}
	return rejectFile("shifted_columns", `the columns of line {line} are shifted: "{value}" is under the wrong heading, `+
		"as happens when a spreadsheet splits a name at its comma; import the file as it was downloaded", r.line, shown(r.cells[moved]))
}

func (r record) movedColumn(cells []string) (column, bool) {
	switch {
	case r.isSummary():
		return 0, false
	case r.header.provider == gopay && r.standsBeside(cells, storeID, isGoPayMerchantID):
		return storeID, true
	case r.header.provider == shopee && r.standsBeside(cells, transactionType, func(cell string) bool { return keyword(cell) == "payment" }):
		return transactionType, true
	}
	return transactionID, holdsTwoValues(r.cells[transactionID]) && filled(r.cells[createdAt])
}

// standsBeside reports whether the value that a column should have is in a neighbouring cell instead.
func (r record) standsBeside(cells []string, c column, belongs func(string) bool) bool {
	const reach = 3
	place := r.header.places[c]
	if place < 0 || place >= len(cells) || belongs(r.cells[c]) {
		return false
	}
	neighbours := cells[max(0, place-reach):min(len(cells), place+reach+1)]
	return slices.ContainsFunc(neighbours, func(cell string) bool { return belongs(clean(cell)) })
}

// holdsTwoValues reports whether an id has a separator that is not a number's.
func holdsTwoValues(id string) bool {
	return strings.ContainsAny(id, ",;") && strings.Trim(id, digits+`.,eE+ '’="`) != ""
}
