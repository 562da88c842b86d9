package points_test

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/platform/awstest"
	"lunas/shared/platform/table"
	"lunas/shared/platform/table/dynamo"
	"lunas/shared/points/deductions"
	"lunas/shared/sandbox/hostsim"
	"lunas/shared/sandbox/sandboxtest"
)

func TestALostReplyIsFoundByTheRepeat(t *testing.T) {
	s := open(t, direct)
	s.Fault("as400", "drop-reply")
	s.deduct("receipt", 15).WantError(504, "OUTCOME_UNKNOWN")
	s.deduct("receipt", 15).WantError(504, "OUTCOME_UNKNOWN")
	s.deduct("next", 1).WantError(423, "LOCKED") // the host may still be at work
	s.row("receipt").Has(J{"status": "unknown"})

	s.Fault("as400", "none")
	s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
	s.deduct("next", 1).Want(200).Has(J{"balance": 112.5})
	s.wantEvents("points.deducted", 2)
}

func TestALostReplyIsFoundWithNoTerminalAsking(t *testing.T) {
	s := open(t, direct)
	s.Fault("as400", "drop-reply")
	s.deduct("receipt", 15).Want(504)
	s.Advance(10 * time.Minute)
	s.Tick()
	s.row("receipt").Has(J{"status": "unknown"}) // a journal that cannot be read decides nothing

	s.Fault("as400", "none")
	s.Restart()
	s.till.URL = s.URL
	s.Advance(time.Minute)
	s.RunSchedule()
	s.row("receipt").Has(J{"status": "deducted", "balance": 113.5})
	s.wantOnHost("113.5")
	s.wantEvents("points.deducted", 1)
}

func TestNotThereCountsOnlyOnceTheHostCanNoLongerAct(t *testing.T) {
	for _, fault := range []string{"down", "garbage"} {
		t.Run(fault, func(t *testing.T) {
			s := open(t, direct)
			s.Fault("as400", fault)
			s.deduct("receipt", 15).WantError(504, "OUTCOME_UNKNOWN")
			s.Fault("as400", "none")
			s.Advance(89 * time.Second)
			s.Tick()
			s.deduct("receipt", 15).WantError(504, "OUTCOME_UNKNOWN")

			s.Advance(time.Second)
			s.Tick()
			s.row("receipt").Has(J{"status": "not_sent"})
			s.Advance(time.Hour)
			s.Tick()
			s.wantOnHost("128.5") // Lunas does not send it again by itself
			s.deduct("receipt", 16).WantError(422, "REFERENCE_REUSED")
			s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
		})
	}
}

func TestACallThatArrivesAfterItWasGivenUpForDeadIsRefusedByTheHost(t *testing.T) {
	s := open(t)
	finish := s.stall("deduct", before, func() Response { return s.deduct("receipt", 15) })
	s.Advance(90 * time.Second)
	s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
	finish().Want(200).Has(J{"balance": 113.5})
	s.wantOnHost("113.5")
}

func TestALapsedHolderNeverFreesItsSuccessorsLock(t *testing.T) {
	s := open(t)
	finishFirst := s.stall("deduct", after, func() Response { return s.deduct("first", 10) })
	s.Advance(8 * time.Second)
	s.Get("/api/as400/locks").Has(J{"items.#": 0})
	finishSecond := s.stall("deduct", before, func() Response { return s.deduct("second", 5) })

	finishFirst().Want(200).Has(J{"balance": 118.5})
	s.Get("/api/as400/locks").Has(J{"items.#": 1, "items.0.ref": "second"})
	s.deduct("third", 1).WantError(423, "LOCKED")
	finishSecond().Want(200).Has(J{"balance": 113.5})
	s.wantEvents("points.deducted", 2)
}

func TestAHostThatOutlastsTheTimeoutDeductsOnce(t *testing.T) {
	s := open(t)
	// The first commit uses up most of the lock, and the call must still end within it.
	s.afterWrite(1, func() error { return s.Sandbox.Clock.Advance(t.Context(), 7*time.Second) })
	s.line.once("deduct", func(deliver func()) bool {
		deliver()
		<-t.Context().Done()
		return false
	})
	s.deduct("receipt", 15).WantError(504, "OUTCOME_UNKNOWN")
	s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})

	s.afterWrite(1, func() error { return s.Sandbox.Clock.Advance(t.Context(), 8*time.Second) })
	if calls := s.CallsDuring(func() { s.deduct("no time", 1).WantError(503, "UNAVAILABLE") }); calls.AS400 != 0 {
		t.Error("the host was called without the lock")
	}
}

func TestAnEntryForAnotherAmountSettlesNothing(t *testing.T) {
	s := open(t)
	s.line.once("deduct", loseCall)
	s.deduct("receipt", 15).Want(504)
	s.onHost(hostsim.Movement{Type: "DEDUCT", Ref: deductions.HostRef("receipt"), MemberID: lia, Hundredths: -1_50})
	s.Advance(5 * time.Minute)
	s.Tick()
	s.deduct("receipt", 15).WantError(504, "OUTCOME_UNKNOWN")
	s.wantOnHost("127")
	s.compare("").Has(J{"discrepancies.0.kind": "amount", "discrepancies.0.localCp": 15, "discrepancies.0.upstreamCp": 1.5})
}

func TestAHostThatCannotBeReachedUsesNoReferenceUp(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	var reachable atomic.Bool
	s := open(t, func(o *sandboxtest.Options) {
		o.Config = func(c *app.Config) {
			if !reachable.Load() {
				c.AS400.URL = closed.URL
			}
		}
	})
	s.deduct("receipt", 15).WantError(503, "UNAVAILABLE")
	s.row("receipt").Has(J{"status": "not_sent"})
	reachable.Store(true)
	s.till.URL = s.Another().URL
	s.deduct("receipt", 20).Want(200).Has(J{"balance": 108.5})
}

func TestAFunctionThatDiesAtAnyWriteMovesThePointsOnce(t *testing.T) {
	for _, write := range []int64{1, 2} {
		for _, afterWriting := range []bool{before, after} {
			t.Run(fmt.Sprintf("write %d, applied %t", write, afterWriting), func(t *testing.T) {
				s := open(t)
				insist := func(request func() Response) Response {
					s.dieAt(write, afterWriting)
					request().Want(0)
					for range 4 {
						if reply := request(); reply.Status == 200 {
							return reply
						}
						s.Advance(45 * time.Second)
					}
					return request().Want(200)
				}
				insist(func() Response { return s.deduct("receipt", 15) }).Has(J{"balance": 113.5})
				s.wantOnHost("113.5")
				insist(func() Response { return s.void("receipt") }).Has(J{"balance": 128.5})
				s.Advance(time.Hour)
				s.Tick()
				s.wantOnHost("128.5")
				s.wantEvents("points.deducted", 1)
				s.wantEvents("points.voided", 1)
			})
		}
	}
}

func TestTheResolverFinishesForAFunctionThatDied(t *testing.T) {
	s := open(t)
	s.dieAt(2, before)
	s.deduct("receipt", 15).Want(0)
	s.Advance(8 * time.Second)
	s.RunSchedule()
	s.row("receipt").Has(J{"status": "deducted", "responseMs": nil})
	s.Get("/api/as400/calls?operation=deduct").Has(J{"items.#": 1, "items.0.outcome": "unknown"})
	s.Get("/api/as400/calls?operation=lookup&memberId=" + lia).Has(J{"items.#": 1, "items.0.who": "resolver"})
}

func TestACommitWhoseAnswerIsLostChangesNothing(t *testing.T) {
	for _, write := range []int64{1, 2} {
		t.Run(fmt.Sprint("write ", write), func(t *testing.T) {
			s := open(t)
			s.afterWrite(write, func() error { return errors.New("no answer") })
			s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
			s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
			s.deduct("next", 1).Want(200).Has(J{"balance": 112.5})
		})
	}
}

func TestATableThatTakesNoWritesNeverMisleadsTheTerminal(t *testing.T) {
	s := open(t)
	s.deduct("earlier", 15).Want(200)
	s.tamper.OnCommit(func([]table.Change, func() error) error { return errors.New("throttled") })
	s.deduct("earlier", 15).Want(200).Has(J{"balance": 113.5})
	s.deduct("new", 1).WantError(503, "UNAVAILABLE")
	s.wantOnHost("113.5")
}

func TestConflictsAndResentWritesOnAWSEngines(t *testing.T) {
	const transact = "TransactWriteItems"
	config, name := awstest.Config(t), awstest.Name(t)
	wire := awstest.Tap(&config)
	s := open(t, func(o *sandboxtest.Options) {
		o.AWSEndpoint, o.AWSName = awstest.Endpoint(t), name
		o.Storage = func(storage *local.Storage) { storage.Table = dynamo.New(config, name) }
	})

	finish := s.stall("deduct", before, func() Response { return s.deduct("first", 10) })
	wire.Inject(transact, awstest.Cancel("None", "None", "TransactionConflict"))
	s.deduct("second", 5).WantError(423, "LOCKED")
	wire.Inject(transact, awstest.Always(awstest.Conflict)...)
	s.deduct("second", 5).WantError(423, "LOCKED")
	wire.Reset()
	wire.Inject(transact, awstest.Conflict, awstest.Conflict) // the holder's last write meets the loser's
	finish().Want(200).Has(J{"balance": 118.5})
	s.Drain()

	wire.Inject(transact, awstest.DropReply, awstest.Pass, awstest.DropReply) // both writes land, and are sent again
	s.deduct("second", 5).Want(200).Has(J{"balance": 113.5})
	s.deduct("second", 5).Want(200).Has(J{"balance": 113.5})
	s.void("first").Want(200).Has(J{"balance": 123.5})
	s.wantEvents("points.deducted", 2)

	s.Delete("/sandbox/journal/second").Want(204)
	s.Tick()
	s.Get("/api/as400/reconciliation").Has(J{"matched": 1, "discrepancies.#": 1, "discrepancies.0.ref": "second"})
	s.Get("/api/as400/members/" + lia).Has(J{"movements.#": 3})
}

func TestTheAnswerToAnEarlierAttemptSaysNothingOfTheNext(t *testing.T) {
	s := open(t)
	finish := s.stall("deduct", before, func() Response { return s.deduct("receipt", 15) })
	s.Advance(90 * time.Second)
	s.line.once("deduct", loseReply)
	s.deduct("receipt", 15).WantError(504, "OUTCOME_UNKNOWN")
	finish().WantError(504, "OUTCOME_UNKNOWN") // the host called it late, which is true only of the first
	s.deduct("receipt", 15).Want(200).Has(J{"balance": 113.5})
	s.wantOnHost("113.5")
}
