package listing

import (
	"slices"
	"strings"
	"unicode"

	"lunas/shared/matching/transaction"
	"lunas/shared/platform/upstream"
)

// Stems count anywhere inside a word, so that "batal" covers "dibatalkan" and "pembatalan".
// Words count only whole, because they also occur inside others.
var (
	refundStems = []string{"refund", "chargeback", "revers", "embali"}
	refundWords = []string{"void", "voided", "returned", "retur"}

	failureStems = []string{
		"fail", "error", "declin", "reject", "cancel", "expir", "timeout", "timedout", "abort", "unsuccess", "invalid", "insufficient",
		"gagal", "batal", "tolak", "daluwarsa", "daluarsa", "kesalahan",
	}
	failureWords = []string{"deny", "denied", "refused", "blocked", "false", "err", "galat", "hangus", "habis"}
	// Money that went out is no payment either.
	outgoingWords = []string{"out", "outgoing", "outbound", "keluar"}

	waitingStems = []string{"pending", "wait", "processing", "progress", "unpaid", "unsettled", "unconfirmed", "incomplete", "nunggu", "tunda"}
	waitingWords = []string{
		"authorize", "authorized", "challenge", "initiated", "process", "queued", "hold", "review", "yet",
		"belum", "blm", "proses", "diproses", "tunggu", "ditahan",
	}

	successWords = []string{
		"success", "successful", "successfully", "succeeded", "settlement", "settled", "settle", "capture", "captured", "paid",
		"complete", "completed", "done", "approved", "accepted", "confirmed", "received", "ok", "true", "in", "incoming", "credit", "credited", "cr",
		"berhasil", "sukses", "selesai", "lunas", "dibayar", "terbayar", "diterima", "disetujui", "masuk", "kredit",
	}
	// An order that is accepted, or comes in, has yet to be paid. Only these words say that it has been.
	orderWords = []string{"order", "pesanan"}
	paidWords  = []string{
		"paid", "settlement", "settled", "captured", "success", "successful", "complete", "completed",
		"lunas", "dibayar", "terbayar", "berhasil", "sukses", "selesai", "payment", "pembayaran",
	}
	negations = []string{"not", "no", "non", "never", "tidak", "tdk", "tak", "bukan", "tanpa"}
	// Fillers say what a status is about, and nothing of how it ended.
	fillers = []string{
		"payment", "transaction", "order", "money", "qris", "status", "is", "was", "has", "been", "fully",
		"pembayaran", "transaksi", "pesanan", "dana", "uang", "telah", "sudah",
	}
)

// ReadStatus says what a status label means, by its words in English or Indonesian (Q6). An empty label
// is money received. So is one whose meaning is not known, but only a polled feed may act on that.
func ReadStatus(label upstream.Text) (state transaction.RowState, known bool) {
	words := wordsOf(string(label))
	if len(words) == 0 {
		return transaction.RowReceived, strings.TrimSpace(string(label)) == ""
	}
	success := hasWord(words, successWords)
	if success && hasOnly(words, successWords, fillers) {
		return transaction.RowReceived, !hasWord(words, orderWords) || hasWord(words, paidWords)
	}
	var (
		refund  = hasStem(words, refundStems) || hasWord(words, refundWords)
		failure = hasStem(words, failureStems) || hasWord(words, failureWords)
		waiting = hasStem(words, waitingStems) || hasWord(words, waitingWords)
		negated = hasWord(words, negations)
	)
	switch {
	case refund && (failure || waiting || negated):
		return transaction.RowReceived, false // "refund failed" does not say that the payment did
	case refund:
		return transaction.RowRefunded, true
	case failure && negatesFailure(words):
		return transaction.RowReceived, false // "no error"
	case failure:
		return transaction.RowFailed, true
	case waiting:
		return transaction.RowPending, true
	case negated && success:
		return transaction.RowFailed, true
	case hasWord(words, outgoingWords) && !success: // "paid out" may be a sale that has reached the bank
		return transaction.RowFailed, true
	default:
		return transaction.RowReceived, false
	}
}

// StateOf is ReadStatus for a polled feed, which fails open: an unknown label is money received.
func StateOf(label upstream.Text) transaction.RowState {
	state, _ := ReadStatus(label)
	return state
}

// saysPart reports whether a refund's status is of only a part, as PARTIAL_REFUND is.
func saysPart(label upstream.Text) bool {
	return hasStem(wordsOf(string(label)), []string{"partial", "partly", "sebagian", "parsial"})
}

func negatesFailure(words []string) bool {
	for i := range words[1:] {
		if slices.Contains(negations, words[i]) && hasStem(words[i+1:i+2], failureStems) {
			return true
		}
	}
	return false
}

// wordsOf splits "Transaksi Gagal", "payment_failed" and "notPaid" alike, and lowers their case.
func wordsOf(label string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range label {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasWord(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

func hasStem(words, stems []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(word, stem) })
	})
}

func hasOnly(words, some, others []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(some, word) && !slices.Contains(others, word) })
}
