package wallet

import "fmt"

// recount recomputes one account as it stood at one entry, Seq. Entries and holds
// say at which entry they took effect, so later commits cannot disturb the sums.
type recount struct {
	Seq, Balance, Held, Debt int64 // as the account gave them

	Entries                  int64
	LedgerBalance            int64
	LedgerHeld               int64
	LedgerDebt               int64
	LedgerCaptured           int64
	HoldsOpen, HoldsCaptured int64
	// SawLater is set once an entry or a hold has been seen that is later than Seq.
	SawLater bool
}

func recountOf(a Account) recount {
	return recount{Seq: a.Seq, Balance: a.Balance, Held: a.Held, Debt: a.Debt}
}

// restarted returns the recount of the same moment, with nothing counted.
func (a *recount) restarted() recount {
	return recount{Seq: a.Seq, Balance: a.Balance, Held: a.Held, Debt: a.Debt}
}

// addEntry takes the ledger's entries in order. Like the other checks, it returns what is wrong, or "".
func (a *recount) addEntry(e Entry) string {
	if e.Seq != a.Entries+1 {
		return fmt.Sprintf("the ledger has entry %d where entry %d should be", e.Seq, a.Entries+1)
	}
	debtBefore := a.LedgerDebt
	a.Entries = e.Seq
	a.LedgerBalance, a.LedgerHeld, a.LedgerDebt = e.appliedTo(a.LedgerBalance, a.LedgerHeld, a.LedgerDebt)
	if e.Type == CaptureEntry {
		a.LedgerCaptured += e.Amount
	}
	switch {
	case a.LedgerDebt > debtBefore && e.Type != DebitEntry:
		return fmt.Sprintf("entry %d takes %d more than was available", e.Seq, a.LedgerDebt-debtBefore)
	case e.BalanceAfter != a.LedgerBalance || e.HeldAfter != a.LedgerHeld:
		return fmt.Sprintf("entry %d shows a balance of %d with %d held, but the entries up to it add up to %d with %d held",
			e.Seq, e.BalanceAfter, e.HeldAfter, a.LedgerBalance, a.LedgerHeld)
	case e.DebtAfter != a.LedgerDebt:
		return fmt.Sprintf("entry %d shows a debt of %d, but the entries up to it add up to %d", e.Seq, e.DebtAfter, a.LedgerDebt)
	case e.HeldAfter < 0:
		return fmt.Sprintf("entry %d leaves %d held of a balance of %d", e.Seq, e.HeldAfter, e.BalanceAfter)
	default:
		return ""
	}
}

func (a *recount) addHold(h Hold) {
	a.SawLater = a.SawLater || max(h.PlacedSeq, h.EndedSeq) > a.Seq
	switch {
	case h.PlacedSeq > a.Seq:
	case h.Status == Held || h.EndedSeq > a.Seq:
		a.HoldsOpen += h.Amount
	default:
		a.HoldsCaptured += h.Captured
	}
}

// compare judges the account once every entry and hold has been added.
func (a *recount) compare() string {
	switch {
	case a.Entries != a.Seq:
		return fmt.Sprintf("the account counts %d entries, but its ledger has %d", a.Seq, a.Entries)
	case a.Balance != a.LedgerBalance:
		return fmt.Sprintf("the balance is %d, but the ledger adds up to %d", a.Balance, a.LedgerBalance)
	case a.Debt != a.LedgerDebt:
		return fmt.Sprintf("the debt is %d, but the ledger adds up to %d", a.Debt, a.LedgerDebt)
	case a.Held != a.LedgerHeld:
		return fmt.Sprintf("%d is held, but the ledger adds up to %d", a.Held, a.LedgerHeld)
	case a.Held != a.HoldsOpen:
		return fmt.Sprintf("%d is held, but the open holds add up to %d", a.Held, a.HoldsOpen)
	case a.LedgerCaptured != a.HoldsCaptured:
		return fmt.Sprintf("the ledger has %d captured, but the holds have %d", a.LedgerCaptured, a.HoldsCaptured)
	default:
		return ""
	}
}
