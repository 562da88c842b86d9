package bolt

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"go.etcd.io/bbolt"

	"lunas/shared/platform/queue"
)

// Both buckets hold messages as JSON, under ids that rise in the order of sending.
var (
	liveBucket = []byte("queue.messages")
	deadBucket = []byte("queue.dead")
)

type message struct {
	Queue    queue.Name `json:"queue"`
	Body     []byte     `json:"body"`
	Group    string     `json:"group,omitempty"`
	Due      time.Time  `json:"due,omitzero"`
	Receives int        `json:"receives,omitempty"`

	id       uint64
	sequence *sequence
}

func (m *message) key() []byte     { return binary.BigEndian.AppendUint64(nil, m.id) }
func (m *message) receipt() string { return fmt.Sprintf("%d.%d", m.id, m.Receives) }
func (m *message) spent() bool     { return m.Receives > queue.MaxReceives }

// restore passes every live message to add, in the order of sending.
func restore(db *bbolt.DB, add func(*message)) error {
	return db.Update(func(tx *bbolt.Tx) error {
		if _, err := tx.CreateBucketIfNotExists(deadBucket); err != nil {
			return err
		}
		live, err := tx.CreateBucketIfNotExists(liveBucket)
		if err != nil {
			return err
		}
		return live.ForEach(func(key, value []byte) error {
			m := &message{id: binary.BigEndian.Uint64(key)}
			if err := json.Unmarshal(value, m); err != nil {
				return fmt.Errorf("message %d: %w", m.id, err)
			}
			add(m)
			return nil
		})
	})
}

// write does the same to each message, in one transaction.
func write(db *bbolt.DB, messages []*message, do func(*bbolt.Tx, *message) error) error {
	if len(messages) == 0 {
		return nil
	}
	return db.Update(func(tx *bbolt.Tx) error {
		for _, m := range messages {
			if err := do(tx, m); err != nil {
				return err
			}
		}
		return nil
	})
}

func save(tx *bbolt.Tx, m *message) (err error) {
	live := tx.Bucket(liveBucket)
	if m.id == 0 {
		m.id, err = live.NextSequence()
		if err != nil {
			return err
		}
	}
	return put(live, m)
}

func saveOrBury(tx *bbolt.Tx, m *message) error {
	if m.spent() {
		return errors.Join(erase(tx, m), put(tx.Bucket(deadBucket), m))
	}
	return save(tx, m)
}

func erase(tx *bbolt.Tx, m *message) error { return tx.Bucket(liveBucket).Delete(m.key()) }

func put(bucket *bbolt.Bucket, m *message) error {
	value, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return bucket.Put(m.key(), value)
}
