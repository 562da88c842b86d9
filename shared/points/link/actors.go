package link

import "lunas/shared/platform/actor"

// Job is Lunas as an actor, under the name that the call log shows.
func Job(name string) actor.Actor {
	job := actor.Lunas
	job.Name = name
	return job
}

// NameOf is how the call log and the ledger name an actor.
func NameOf(by actor.Actor) string {
	if by.Name == "" {
		return by.KeyID
	}
	return by.Name
}

// ConfinedTo returns the one outlet that an actor may see, if there is such a limit.
// A till always has one: without an outlet, it sees the receipts that have none.
func ConfinedTo(by actor.Actor) (outlet string, confined bool) {
	return by.Outlet, by.Role == actor.POS || by.OnlyOutlet() != ""
}

// MaySee reports whether an actor may see what was done at an outlet.
func MaySee(by actor.Actor, outlet string) bool {
	own, confined := ConfinedTo(by)
	return !confined || own == outlet
}
