package payments

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/jobs"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/table"
)

// command is a message to the writer. It asks for one thing, and is harmless if repeated or late.
type command struct {
	ScopeID string `json:"scopeId"`
	// Job names the job that sends the command again until the writer has taken it.
	Job string `json:"job,omitempty"`

	Issue   string          `json:"issue,omitempty"`  // a payment's id
	Cancel  string          `json:"cancel,omitempty"` // a payment's id
	Expire  []string        `json:"expire,omitempty"` // payments that are known not to have been paid in time
	Reports []report        `json:"reports,omitempty"`
	Resolve *resolveCommand `json:"resolve,omitempty"`
}

// resendAfter is how long a command may be on its way before it is taken to be lost.
const resendAfter = 30 * time.Second

var resendJob = jobs.Kind{Name: "resend-command", Queue: jobQueue}

// inTransit marks rows that were accepted and are not yet stored. They hold back a push scope's expiries.
type inTransit struct {
	table.Stored
	ScopeID string `json:"scopeId"`
	Job     string `json:"job"`
}

func (t *inTransit) Place() table.Place {
	return table.Place{Key: table.Key{PK: transitPartition(t.ScopeID), SK: t.Job}}
}

func transitPartition(scopeID string) string { return "in-transit#" + scopeID }

func (c command) inTransit() *inTransit {
	return &inTransit{ScopeID: c.ScopeID, Job: c.Job}
}

// done is the writes that say the command has been carried out. They join its last commit.
func (c command) done() (writes []table.Write) {
	if c.Job == "" {
		return nil
	}
	if c.Reports != nil {
		writes = append(writes, table.Delete(c.inTransit()).Regardless())
	}
	return append(writes, resendJob.Cancel(c.Job))
}

// submit is for a command that a caller was promised: it is stored, with the
// writes, before it is sent. Polls use send alone, because the next poll repeats them.
func (s *Service) submit(ctx context.Context, cmd command, writes ...table.Write) error {
	cmd.Job = ids.Timed(s.Now())
	if cmd.Reports != nil {
		writes = append(writes, table.Put(cmd.inTransit()))
	}
	body, err := json.Marshal(cmd)
	if err != nil {
		return err
	}
	if err := s.Table.Commit(ctx, append(writes, resendJob.Backstop(cmd.Job, s.Now().Add(resendAfter), body))...); err != nil {
		return err
	}
	if err := s.send(ctx, cmd); err != nil {
		slog.WarnContext(ctx, "a command waits for its job", "scope", cmd.ScopeID, "error", err)
	}
	return nil
}

func (s *Service) send(ctx context.Context, commands ...command) error {
	messages := make([]queue.Message, len(commands))
	for i, cmd := range commands {
		body, err := json.Marshal(cmd)
		if err != nil {
			return err
		}
		messages[i] = queue.Message{Body: body, Group: cmd.ScopeID}
	}
	return s.Queues.Send(ctx, WriterQueue, messages...)
}

func (s *Service) resend(ctx context.Context, job jobs.Job) (time.Time, error) {
	var cmd command
	if err := json.Unmarshal(job.Payload, &cmd); err != nil {
		return jobs.Done, err
	}
	return s.Now().Add(jobs.Backoff(job.Attempts, resendAfter, 15*time.Minute)), s.send(ctx, cmd)
}

// await reads the records again and again until done says that the answer is in
// them, or WriterWait is over. They are left as they were last read.
func (s *Service) await(ctx context.Context, done func() bool, records ...table.Record) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: 2 * time.Millisecond, Multiplier: 2, MaxInterval: 100 * time.Millisecond}
	pauses.Reset()
	for deadline := time.Now().Add(s.WriterWait); !done() && time.Now().Before(deadline); {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pauses.NextBackOff()):
		}
		if err := s.Table.Load(ctx, records...); err != nil && !errors.Is(err, context.Canceled) {
			slog.WarnContext(ctx, "reading the writer's answer failed", "error", err)
		}
	}
}
