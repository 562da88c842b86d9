package points

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
	"lunas/shared/points/as400"
)

const callRetention = 30 * 24 * time.Hour

// requester is who makes a call: a key, or one of Lunas's jobs.
type requester struct {
	name, keyID, outlet string
}

func callerOf(ctx context.Context) requester {
	caller := httpapi.CallerOf(ctx)
	return requester{name: cmp.Or(caller.Name, caller.KeyID), keyID: caller.KeyID, outlet: caller.Outlet}
}

func (a requester) isJob() bool { return a.keyID == "" }

// HostCall is a row of the call log (P6).
type HostCall struct {
	ID        string    `json:"id"`
	At        time.Time `json:"at"`
	Who       string    `json:"who" doc:"The key's name, or the job: resolver, sync or reconciliation."`
	KeyID     string    `json:"keyId,omitempty"`
	Outlet    string    `json:"outlet,omitempty"`
	Operation operation `json:"operation" enum:"member,deduct,reverse,lookup,journal"`
	MemberID  string    `json:"memberId,omitempty"`
	Ref       string    `json:"ref,omitempty"`
	Outcome   state     `json:"outcome" enum:"done,refused,not_sent,unknown"`
	Detail    string    `json:"detail,omitempty"`
	Ms        int64     `json:"ms"`
}

type call struct {
	table.Stored
	HostCall
}

const callLog table.Sharded = "points#calls"

func (c *call) Place() table.Place {
	return table.Place{
		Key:      table.Key{PK: callLog.PartitionOf(c.ID), SK: table.TimeKey(c.At) + c.ID},
		DeleteAt: c.At.Add(callRetention),
	}
}

func (c *call) write() table.Write { return table.Put(c).Regardless() }

// newCall starts a row. If it is stored as it is and the function dies, it tells the truth.
func (s *Service) newCall(by requester, op operation, memberID, ref string) *call {
	return &call{HostCall: HostCall{
		ID: ids.Random(16), At: s.Now(), Who: by.name, KeyID: by.keyID, Outlet: by.outlet,
		Operation: op, MemberID: memberID, Ref: ref, Outcome: unknown, Detail: "no answer has been recorded",
	}}
}

// ask is the only way to the host. It passes the gate, and fills in the row for the caller to store.
func ask[In, Out any](ctx context.Context, s *Service, row *call, service func(context.Context, In) (Out, error), in In) (out Out, err error) {
	err = s.gate.pass(ctx, row.KeyID == "", func() error {
		began := time.Now()
		out, err = service(ctx, in)
		row.Ms = time.Since(began).Milliseconds()
		return err
	})
	switch {
	case err == nil:
		row.Outcome, row.Detail = done, ""
	case errors.Is(err, as400.ErrNotTaken):
		row.Outcome, row.Detail = notSent, err.Error()
	case as400.SignedIn(err):
		row.Outcome, row.Detail = refused, err.Error()
	default:
		row.Outcome, row.Detail = unknown, err.Error()
	}
	return out, err
}

// read is ask for a call that changes nothing, and whose row is stored alone.
func read[In, Out any](ctx context.Context, s *Service, row *call, service func(context.Context, In) (Out, error), in In) (Out, error) {
	out, err := ask(ctx, s, row, service, in)
	if failure := s.Table.Commit(context.WithoutCancel(ctx), row.write()); failure != nil {
		slog.ErrorContext(ctx, "a call to the AS/400 is missing from the call log", "call", row.HostCall, "error", failure)
	}
	return out, err
}

type callsQuery struct {
	httpapi.ListQuery
	MemberFilter
	Operation operation `query:"operation" enum:"member,deduct,reverse,lookup,journal"`
}

func (s *Service) listCalls(ctx context.Context, in *callsQuery) (*httpapi.Reply[httpapi.Page[HostCall]], error) {
	memberID, err := in.member()
	if err != nil {
		return nil, err
	}
	// Housekeeping may be days late.
	kept := table.Listing[call]{PKs: callLog.Partitions(), From: table.TimeKey(s.Now().Add(-callRetention))}
	if memberID != "" || in.Operation != "" {
		kept.Keep = func(c call) bool {
			return cmp.Or(memberID, c.MemberID) == c.MemberID && cmp.Or(in.Operation, c.Operation) == c.Operation
		}
	}
	return httpapi.List(ctx, s.Table, in.ListQuery, kept, func(c call) HostCall { return c.HostCall })
}
