package refund

import (
	"fmt"
	"time"

	"lunas/shared/platform/problems"
	"lunas/shared/platform/table"
)

var (
	excess = problems.Kind{
		Name: "refund_excess", Severity: problems.Fault, Page: "refunds/{subject}",
		English: "The provider reports a refund of Rp{amount}, which is Rp{excess} more than was left of the money. " +
			"The buyer may have been refunded twice. Look into it, then accept the refund.",
		Indonesian: "Penyedia melaporkan pengembalian Rp{amount}, yaitu Rp{excess} lebih dari sisa dananya. " +
			"Pembeli mungkin menerima pengembalian dua kali. Periksa, lalu terima pengembalian ini.",
	}
	leftInWallet = problems.Kind{
		Name: "refund_left_in_wallet", Severity: problems.Chore, Page: "refunds/{subject}",
		English: "A top-up of Rp{amount} was refunded before Lunas took refunds out of wallets. " +
			"Accept the refund, and have it taken out unless someone has adjusted the account.",
		Indonesian: "Isi saldo Rp{amount} dikembalikan sebelum Lunas memotong pengembalian dari dompet. " +
			"Terima pengembalian ini, dan minta saldonya dipotong jika belum ada yang menyesuaikannya.",
	}
)

// Review says who looked into a refund that needed a person, or voided one.
type Review struct {
	KeyID   string    `json:"keyId" doc:"The key that did so."`
	KeyName string    `json:"keyName" doc:"That key's name."`
	Note    string    `json:"note" doc:"What was found."`
	At      time.Time `json:"at" doc:"When it was accepted."`
}

// NeedsPerson reports whether the refund is among the problems.
func (r *Refund) NeedsPerson() bool { return (r.Excess > 0 || r.LeftInWallet) && r.Acceptance == nil }

func (r *Refund) problem() problems.Kind {
	if r.LeftInWallet {
		return leftInWallet
	}
	return excess
}

// RaiseProblem returns the write that tells a person of the refund, if it needs one.
func (r *Refund) RaiseProblem(now time.Time) []table.Write {
	if !r.NeedsPerson() {
		return nil
	}
	return []table.Write{r.problem().Raise(r.ID, now, problems.Values{"amount": fmt.Sprint(r.Amount), "excess": fmt.Sprint(r.Excess), "scopeId": r.ScopeID})}
}

// Accept ends the refund's problem. It moves no money.
func (r *Refund) Accept(review Review) []table.Write {
	r.Acceptance = &review
	return []table.Write{table.Put(r), r.problem().Clear(r.ID)}
}
