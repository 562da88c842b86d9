package awstest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
)

// stormFaults are what AWS may do to each call that a function makes. The calls that
// receive and delete messages are left alone, since on AWS they are the event source's.
var stormFaults = map[string][]string{
	"GetItem":            {"throttle", "server error", "dropped reply"},
	"BatchGetItem":       {"throttle", "server error", "dropped reply", "unprocessed keys"},
	"Query":              {"throttle", "server error", "dropped reply"},
	"PutItem":            {"throttle", "server error", "dropped reply", "conflict"},
	"DeleteItem":         {"throttle", "server error", "dropped reply", "conflict"},
	"TransactWriteItems": {"throttle", "server error", "dropped reply", "conflict", "throttled transaction"},
	"SendMessageBatch":   {"throttle", "server error", "dropped reply"},
}

var faultsByName = map[string]Fault{
	"throttle": Throttle, "server error": ServerError, "dropped reply": DropReply, "conflict": Conflict,
	"throttled transaction": Cancel("ThrottlingError"), "unprocessed keys": ReadOneKey,
}

// Storm says how often calls meet faults.
type Storm struct {
	// Seed fixes the faults of each action's first, second, … call. Which request makes that call is up to the scheduler.
	Seed uint64
	// Rate is the share of calls that meet a fault, which the engines mostly get over by trying again.
	Rate float64
	// OutageRate is the share that begin a run of faults longer than the engines keep retrying.
	OutageRate float64
}

// Unleash plans the storm's faults for the next calls of every action, until Reset.
// The function that it returns counts, by name, those that have struck.
func (w *Wire) Unleash(storm Storm) (struck func() map[string]int) {
	const calls, outage = 50_000, 10
	counts := map[string]int{}
	counted := map[string]Fault{}
	for name, fault := range faultsByName {
		counted[name] = Before(func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			counts[name]++
		}, fault)
	}
	for stream, action := range slices.Sorted(maps.Keys(stormFaults)) {
		random, names := rand.New(rand.NewPCG(storm.Seed, uint64(stream))), stormFaults[action]
		plan := slices.Repeat([]Fault{Pass}, calls+outage)
		for i := range calls {
			length := 0
			if draw := random.Float64(); draw < storm.OutageRate {
				length = outage
			} else if draw < storm.Rate {
				length = 1
			}
			for j := range length {
				plan[i+j] = counted[names[random.IntN(len(names))]]
			}
		}
		for i, name := range names { // so that even a short run meets every kind
			plan[2*i] = counted[name]
		}
		w.Inject(action, plan...)
	}
	return func() map[string]int {
		w.mu.Lock()
		defer w.mu.Unlock()
		return maps.Clone(counts)
	}
}

// ReadOneKey answers a BatchGetItem with its first key, and leaves the rest unprocessed.
// The caller asks for them again, by when a commit may have come between.
func ReadOneKey(_ context.Context, call Call, forward Forward) (*http.Response, error) {
	type keys struct {
		Keys           []json.RawMessage
		ConsistentRead bool
	}
	var request struct{ RequestItems map[string]keys }
	if err := json.Unmarshal(call.Body, &request); err != nil {
		return nil, err
	}
	var answer struct {
		Responses       json.RawMessage `json:",omitempty"`
		UnprocessedKeys map[string]keys
	}
	unprocessed := map[string]keys{}
	for name, asked := range request.RequestItems {
		if request.RequestItems[name] = (keys{asked.Keys[:1], asked.ConsistentRead}); len(asked.Keys) > 1 {
			unprocessed[name] = keys{asked.Keys[1:], asked.ConsistentRead}
		}
	}
	body, _ := json.Marshal(request) // it has just been decoded
	reply, err := forward(body)
	if err != nil || reply.StatusCode != http.StatusOK {
		return reply, err
	}
	defer reply.Body.Close()
	if err := json.NewDecoder(reply.Body).Decode(&answer); err != nil {
		return nil, err
	}
	answer.UnprocessedKeys = unprocessed
	body, err = json.Marshal(answer)
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(body))}, err
}
