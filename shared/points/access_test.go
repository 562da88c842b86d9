package points_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
	"lunas/shared/points/deductions"
	"lunas/shared/points/link"
)

func (s store) at(outlet string) store {
	key := J{"name": "till " + outlet, "role": "pos"}
	if outlet != "" {
		key["outlet"] = outlet
	}
	s.till = s.KeyFor(key)
	return s
}

func TestATillReachesOnlyItsOwnOutletsReceipts(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	s.giveBack("receipt", "made", 1).Want(200)
	for _, stranger := range []store{s.at("JKT"), s.at("")} {
		stranger.till.Get("/api/as400/deduction?ref=receipt").WantError(404, "NOT_FOUND")
		stranger.void("receipt").WantError(404, "NOT_FOUND")
		stranger.giveBack("receipt", "new", 1).WantError(404, "NOT_FOUND")
		stranger.giveBack("receipt", "made", 1).WantError(404, "NOT_FOUND")
		stranger.deduct("receipt", 15).WantError(422, "REFERENCE_REUSED")
	}
	s.wantOnHost("114.5")
	s.at("SUB").void("receipt").Want(200).Has(J{"balance": 128.5})
}

func TestAnOldReceiptTakesAnAdmin(t *testing.T) {
	s := open(t)
	s.deduct("receipt", 15).Want(200)
	s.Advance(31 * 24 * time.Hour)
	s.giveBack("receipt", "in time", 1).Want(200)
	s.Advance(time.Second)
	s.giveBack("receipt", "in time", 1).Want(200)
	s.giveBack("receipt", "too late", 1).WantError(403, "FORBIDDEN")
	s.void("receipt").WantError(403, "FORBIDDEN")
	s.row("receipt").Has(J{"status": "deducted", "netCp": 14})
	s.Post("/api/as400/void-cp", J{"memberId": lia, "ref": "receipt"}).Want(200).Has(J{"balance": 128.5})
}

func TestAViewersOutletConfinesItInEveryList(t *testing.T) {
	s := open(t)
	for outlet, member := range map[string]string{"SUB": "SH-SUB", "JKT": "SH-JKT"} {
		till := s.at(outlet)
		s.setMember(member, 100)
		for _, ref := range []string{"kept", "lost", "voided"} {
			till.deductFrom(member, outlet+" "+ref, 1).Want(200)
		}
		s.Post("/api/as400/void-cp", J{"memberId": member, "ref": outlet + " voided"}).Want(200)
		s.Delete("/sandbox/journal/" + outlet + "%20lost").Want(204)
		s.line.once("deduct", loseCall)
		till.deductFrom(member, outlet+" locked", 1).Want(504)
	}
	s.Tick()
	s.compare("").Has(J{"matched": 4, "total": 4})

	viewer := s.KeyFor(J{"name": "manager", "role": "viewer", "outlet": "SUB"})
	for _, list := range []string{"ledger", "ledger?format=csv", "reversals", "reversals?format=csv", "calls", "locks", "reconciliation"} {
		all, own := string(s.Get("/api/as400/"+list).Body), string(viewer.Get("/api/as400/"+list).Want(200).Body)
		if !strings.Contains(all, "JKT") || strings.Contains(own, "JKT") || !strings.Contains(own, "SH-SUB") {
			t.Errorf("%s: the viewer got %s", list, own)
		}
	}
	for _, list := range []string{"ledger?outlet=JKT", "ledger?memberId=SH-JKT", "reversals?outlet=JKT", "calls?memberId=SH-JKT"} {
		viewer.Get("/api/as400/" + list).Has(J{"items.#": 0})
	}
	viewer.Get("/api/as400/reconciliation").Has(J{"matched": 2, "total": 2})
	viewer.Get("/api/as400/deduction?ref=SUB+kept").Want(200)
	viewer.Get("/api/as400/deduction?ref=JKT+kept").WantError(404, "NOT_FOUND")
	viewer.Get("/api/as400/members/SH-JKT").WantError(403, "FORBIDDEN")
}

func TestADeductionFromGoGetsItsRecoveryJobWhoeverAsks(t *testing.T) {
	for name, by := range map[string]actor.Actor{"Lunas": actor.Lunas, "nobody": {}} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			ledger := s.App.Points.Deductions
			s.line.once("deduct", loseReply)
			if _, err := ledger.Deduct(t.Context(), by, deductions.Deduct{MemberID: lia, CP: 15_00, Ref: "tender"}); !errors.Is(err, deductions.ErrOutcomeUnknown) {
				t.Fatalf("got %v", err)
			}
			s.passMinutes(1)
			s.Get("/api/as400/deduction?ref=tender").Has(J{"status": "deducted"})

			s.line.once("reverse", loseCall)
			if result, err := ledger.Void(t.Context(), by, deductions.Void{MemberID: lia, Ref: "tender"}); err != nil || !result.Pending {
				t.Fatalf("got %+v, %v", result, err)
			}
			s.passMinutes(2)
			s.wantOnHost("128.5")
		})
	}
}

func TestOnlyItsOwnerGivesAnOwnedDeductionBackAndIsToldItsOutcome(t *testing.T) {
	s := open(t)
	ledger, ctx := s.App.Points.Deductions, t.Context()
	owner := deductions.Owner{ID: "inv_1", Job: jobs.Kind{Name: "tender-decided", Queue: link.JobQueue}}
	told := func(ctx context.Context) bool {
		job := &jobs.Job{Kind: owner.Job.Name, Subject: owner.ID}
		if err := s.App.Table.Load(ctx, job); err != nil {
			t.Fatal(err)
		}
		return job.Exists() && s.App.Table.Commit(ctx, table.Delete(job)) == nil
	}
	s.tamper.OnSend(func(queue.Name, []queue.Message) []queue.Message { return nil }) // no worker knows this kind of job

	till := actor.Actor{Role: actor.POS, KeyID: "key_1", Outlet: "SUB"}
	tender := deductions.Deduct{MemberID: lia, CP: 15_00, Ref: "tender", InvoiceNo: "SUB/2609/0042", Owner: owner}
	s.line.once("deduct", loseReply)
	if _, err := ledger.Deduct(ctx, till, tender); !errors.Is(err, deductions.ErrOutcomeUnknown) || told(ctx) {
		t.Fatalf("got %v, or the owner was told too early", err)
	}
	if _, err := ledger.Resolve(ctx, jobs.Job{Subject: deductions.HostRef("tender")[1:]}); err != nil || !told(ctx) {
		t.Fatalf("got %v, or the owner was not told", err)
	}

	s.deduct("tender", 15).WantError(422, "REFERENCE_REUSED")
	s.void("tender").WantError(403, "FORBIDDEN")
	s.Post("/api/as400/return-cp", J{"memberId": lia, "ref": "tender", "returnRef": "back", "cp": 1}).WantError(403, "FORBIDDEN")
	if _, err := ledger.Void(ctx, actor.Lunas, deductions.Void{MemberID: lia, Ref: "tender", Owner: deductions.Owner{ID: "inv_2"}}); !errors.Is(err, reject.Forbidden) {
		t.Errorf("another owner's void: got %v", err)
	}
	s.wantOnHost("113.5")

	s.Advance(60 * 24 * time.Hour)
	result, err := ledger.Return(ctx, till, deductions.Return{MemberID: lia, Ref: "tender", ReturnRef: "back", CP: 5_00, Owner: owner})
	if err != nil || result.Pending || result.Row.NetCP != 10_00 || told(ctx) { // it has the answer already
		t.Errorf("its owner's return: got %+v, %v", result, err)
	}
	if result, err := ledger.Void(ctx, actor.Lunas, deductions.Void{MemberID: lia, Ref: "tender", Owner: owner}); err != nil || *result.Balance != 128_50 {
		t.Errorf("its owner's void: got %+v, %v", result, err)
	}
}
