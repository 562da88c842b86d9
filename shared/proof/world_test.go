package proof

import (
	"context"
	"crypto/rand"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	"lunas/shared/books"
)

// tick is the grain of a world's time. Every outside call ends in a later one, and clocks show whole ones.
const tick = 100 * time.Millisecond

func TestMain(m *testing.M) {
	if os.Getenv("LUNAS_TEST_LOG") == "" {
		slog.SetDefault(slog.New(slog.DiscardHandler))
	}
	runtime.GOMAXPROCS(1) // one goroutine runs at a time anyway
	debug.SetGCPercent(400)
	os.Exit(m.Run())
}

// world is one Lunas, with everything around it.
type world struct {
	t       *testing.T
	ctx     context.Context // ends with the world
	dice    dice            // for the test's own goroutine
	began   time.Time
	running sync.WaitGroup

	lambdas *lambdas
	table   *laggingTable
	queues  *queues
	outside *outside
	faults  faults
	history history
	findings

	// operations counts the clients' requests, and what people did at the providers.
	operations atomic.Int64
	played     int64 // operations, before the checks made their own
	// trueBalances are what the books' accounts should hold, in sen, with debits positive. A trade's check adds its own money.
	trueBalances map[string]int64
	// spentOnInvoices is by account in rupiah, and by member in hundredths.
	spentOnInvoices map[string]int64
	// trueRefunds is what buyers have had back of a trade's own money, in rupiah.
	trueRefunds int64
	states      map[string]int // how often the checks met each

	tillKey   string
	stores    []*store
	accounts  []string
	members   []*member
	purchases []*purchase
	receipts  []*receipt
	holds     []*hold
	gifts     []*adjustment
	rentals   []*rental
	payouts   []*payout
	bills     []*bill
	acquired  *acquiredStore
	trades    []trade

	mu      sync.Mutex
	refunds []*handRefund // which stories add as they go
}

// inWorld runs play in a new world that starts at the time given, and returns the world once it has stopped.
func inWorld(t *testing.T, seed uint64, start time.Time, play func(*world)) (w *world) {
	forgetLastEntry()
	cryptotest.SetGlobalRandom(t, seed) // for libraries that keep their own reader; it also restores rand.Reader
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(start))
		ctx, stop := context.WithCancel(t.Context())
		w = &world{t: t, ctx: ctx, dice: newDice(seed), began: start, states: map[string]int{}, trueBalances: map[string]int64{}}
		rand.Reader = w.dice.turns
		defer w.running.Wait()
		defer stop()
		w.table, w.queues, w.outside = newLaggingTable(w), newQueues(w), newOutside(w)
		w.lambdas = newLambdas(w)
		for _, begin := range trades {
			w.trades = append(w.trades, begin(w))
		}
		w.spawn(w.dice, w.lambdas.keepSchedule)
		play(w)
	})
	return w
}

// forgetLastEntry keeps the books from numbering a world's first entry on from the last world's, which may have had the same instant.
func forgetLastEntry() {
	var e books.Entry
	e.Count(books.InboxCount, 1)
	books.Record(e, time.Now())
}

// spawn starts something that has dice of its own, so that what else happens does not change its luck.
func (w *world) spawn(from dice, run func(dice)) {
	own := from.fork()
	w.running.Go(func() {
		if own.awaitTurn(w.ctx) {
			run(own)
		}
	})
}

func (w *world) must(err error) {
	if err != nil {
		w.t.Errorf("the simulation itself failed: %v", err)
	}
}

// now is the true time, which the providers keep.
func now() time.Time { return time.Now().UTC().Truncate(tick) }
