package httpapi

import "strings"

// Search is part of a text that a person looks for. No index has it, so a page looks through 1,000 rows at most.
type Search string

// Finds reports whether one of the texts contains it, in any letter case.
func (s Search) Finds(texts ...string) bool {
	wanted := strings.ToLower(strings.TrimSpace(string(s)))
	for _, text := range texts {
		if strings.Contains(strings.ToLower(text), wanted) {
			return true
		}
	}
	return false
}
