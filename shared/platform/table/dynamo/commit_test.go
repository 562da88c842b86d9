package dynamo_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	"lunas/shared/platform/awstest"
	"lunas/shared/platform/table"
)

const (
	applied    = "applied"
	turnedDown = "failed"
	busy       = "busy"
	unknown    = "unknown"

	transact = "TransactWriteItems"
)

func outcome(err error) string {
	switch {
	case err == nil:
		return applied
	case errors.Is(err, table.ErrBusy):
		return busy
	case table.Lost(err):
		return turnedDown
	default:
		return unknown
	}
}

func TestACommitSaysOnlyWhatItKnows(t *testing.T) {
	type faults = []awstest.Fault
	invalid := awstest.Reply(http.StatusBadRequest, `{"__type":"ValidationException"}`)
	tests := []struct {
		name       string
		faults     faults
		rivalAfter bool // a rival overwrites the items just before the try that follows the faults
		want       string
		wantStored string
	}{
		{"conflicts pass", faults{awstest.Conflict, awstest.Conflict}, false, applied, "ours"},
		{"conflicts last", awstest.Always(awstest.Conflict), false, busy, ""},
		{"conflict, then a rival", faults{awstest.Conflict}, true, turnedDown, "theirs"},
		{"throttling passes", faults{awstest.Throttle, awstest.Throttle}, false, applied, "ours"},
		{"throttling lasts", awstest.Always(awstest.Throttle), false, unknown, ""},
		{"throttling, then a rival", faults{awstest.Throttle}, true, turnedDown, "theirs"},
		{"server error passes", faults{awstest.ServerError}, false, applied, "ours"},
		{"server error lasts", awstest.Always(awstest.ServerError), false, unknown, ""},
		{"server error, then a rival", faults{awstest.ServerError}, true, unknown, "theirs"},
		{"no answer in time", faults{awstest.Hang}, false, applied, "ours"},
		{"resend meets its first try", faults{awstest.DropReply}, false, applied, "ours"},
		{"resend meets a conflict and then its first try", faults{awstest.DropReply, awstest.Conflict}, false, applied, "ours"},
		{"resend meets only conflicts", append(faults{awstest.DropReply}, awstest.Always(awstest.Conflict)...), false, unknown, "ours"},
		{"invalid request is not resent", faults{invalid}, false, unknown, ""},
	}
	for _, tt := range tests {
		for action, sks := range map[string][]string{"PutItem": {"a"}, transact: {"a", "b"}} {
			t.Run(tt.name+"/"+action, func(t *testing.T) {
				f := setup(t)
				f.wire.Inject(action, tt.faults...)
				if tt.rivalAfter {
					f.wire.Inject(action, awstest.Before(func() { f.overwrite(t, sks...) }, awstest.Pass))
				}

				err := f.Commit(t.Context(), creates("ours", sks...))

				stored, readErr := f.rival.Get(t.Context(), []table.Key{key("a")})
				must(t, readErr)
				if outcome(err) != tt.want || stored[key("a")].Version != tt.wantStored {
					t.Errorf("got %s (%v) and stored %q; want %s and %q", outcome(err), err, stored[key("a")].Version, tt.want, tt.wantStored)
				}
			})
		}
	}
}

func (f fixture) overwrite(t *testing.T, sks ...string) {
	changes := creates("theirs", sks...)
	for i := range changes {
		changes[i].Condition = table.Unconditional
	}
	if err := f.rival.Commit(t.Context(), changes); err != nil {
		t.Error(err)
	}
}

func remove(sk, version string) []table.Change {
	item := table.Item{Place: table.Place{Key: key(sk)}}
	return []table.Change{{Action: table.ActionDelete, Item: item, Condition: table.AtVersion, Version: version}}
}

func TestAWriteThatLandedAndLeftNoTraceIsNoFailedCondition(t *testing.T) {
	f := setup(t)
	f.wire.Inject("PutItem", awstest.DropReply, awstest.Before(func() { f.overwrite(t, "a") }, awstest.Pass))
	if err := f.Commit(t.Context(), creates("ours", "a")); outcome(err) != unknown {
		t.Errorf("an overwritten put: got %s (%v)", outcome(err), err)
	}
	f.wire.Inject("DeleteItem", awstest.DropReply)
	if err := f.Commit(t.Context(), remove("a", "theirs")); outcome(err) != unknown {
		t.Errorf("a delete: got %s (%v)", outcome(err), err)
	}
}

func TestATransactionKeepsItsTokenOnlyOnceATryIsUnanswered(t *testing.T) {
	f := setup(t)
	inProgress := awstest.Reply(http.StatusBadRequest, `{"__type":"TransactionInProgressException"}`)
	f.wire.Inject(transact, awstest.Cancel("None", "ThrottlingError"), awstest.ServerError, inProgress, awstest.Conflict)
	must(t, f.Commit(t.Context(), creates("ours", "a", "b")))

	var tokens []string
	for _, call := range f.wire.Calls() {
		var sent struct{ ClientRequestToken string }
		must(t, json.Unmarshal(call.Body, &sent))
		tokens = append(tokens, sent.ClientRequestToken)
	}
	if len(tokens) != 5 || tokens[0] == tokens[1] || tokens[2] != tokens[1] || tokens[3] != tokens[1] || tokens[4] != tokens[1] {
		t.Errorf("got tokens %v; want one, then another four times", tokens)
	}
}

func TestAFailedConditionBesideAConflictWaitsToNameEveryItem(t *testing.T) {
	f := setup(t)
	f.overwrite(t, "a", "b")
	f.wire.Inject(transact, awstest.Cancel("ConditionalCheckFailed", "TransactionConflict"))
	err := f.Commit(t.Context(), creates("ours", "a", "b", "c"))
	if failed, ok := errors.AsType[*table.FailedCondition](err); !ok || len(failed.Held) != 2 {
		t.Errorf("got %v; want a failed condition of a and b", err)
	}
}

func TestAFailedConditionThatCarriesItsItemCostsNoRead(t *testing.T) {
	f := setup(t)
	held := `"Item":` + onTheWire("a", "theirs")
	f.wire.Inject("PutItem", awstest.Reply(http.StatusBadRequest, `{"__type":"ConditionalCheckFailedException",`+held+`}`))
	f.wire.Inject(transact, awstest.Reply(http.StatusBadRequest,
		`{"__type":"TransactionCanceledException","CancellationReasons":[{"Code":"None"},{"Code":"ConditionalCheckFailed",`+held+`}]}`))

	for _, sks := range [][]string{{"a"}, {"b", "a"}} {
		err := f.Commit(t.Context(), creates("ours", sks...))
		if failed, ok := errors.AsType[*table.FailedCondition](err); !ok || len(failed.Held) != 1 || failed.Held[key("a")].Version != "theirs" {
			t.Errorf("got %v; want a failed condition that holds the rival's item", err)
		}
	}

	f.expectActions(t, "PutItem", transact)
	for _, call := range f.wire.Calls() {
		if !strings.Contains(string(call.Body), `"ReturnValuesOnConditionCheckFailure":"ALL_OLD"`) {
			t.Errorf("%s does not ask for the item: %s", call.Action, call.Body)
		}
	}
}

func TestAPutGoesAheadWhenWhatStoodInItsWayHasGone(t *testing.T) {
	f := setup(t)
	f.wire.Inject("PutItem", awstest.Reply(http.StatusBadRequest, `{"__type":"ConditionalCheckFailedException"}`))
	must(t, f.Commit(t.Context(), creates("ours", "a")))
	must(t, f.Commit(t.Context(), remove("a", "ours")))
	f.expectActions(t, "PutItem", "GetItem", "PutItem", "DeleteItem")
}
