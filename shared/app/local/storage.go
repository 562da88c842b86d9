// Package local runs every function in one process, for `lunas dev` and `lunas serve`, and looks after its data.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"go.etcd.io/bbolt"

	"lunas/shared/app"
	"lunas/shared/platform"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/queue"
	boltqueue "lunas/shared/platform/queue/bolt"
	"lunas/shared/platform/queue/sqs"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/table"
	bolttable "lunas/shared/platform/table/bolt"
	"lunas/shared/platform/table/dynamo"
)

// What a data directory holds.
const (
	dataFile        = "lunas.db"
	SecretFile      = "secret"
	SimulatorsFile  = "sandbox.db"
	BackupsDir      = "backups"
	CertificatesDir = "certificates"
	controlDir      = "control"
)

// Location says where data is kept.
type Location struct {
	Dir string
	// AWSEndpoint, if set, is the LocalStack or moto that holds the table and the queues.
	AWSEndpoint string
	// AWSName names the table there, and starts the queues' names. It is "lunas" if empty.
	AWSName string
	// Sandbox tells play money from real money, which never share a table (X4).
	Sandbox bool
}

// Emulator returns how to reach the emulator, and the table's name there.
func (at Location) Emulator() (aws.Config, string) {
	return aws.Config{
		Region:       cmp.Or(os.Getenv("AWS_REGION"), "us-east-1"),
		BaseEndpoint: &at.AWSEndpoint,
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""), // emulators take any
	}, cmp.Or(at.AWSName, "lunas")
}

// Storage is an open table, its queues, and the secret that goes with them.
type Storage struct {
	Table  table.Engine
	Queue  queue.Engine
	Secret secret.Secret
	// Fresh is set if the data was created just now.
	Fresh bool
	// Simulators, unless nil, is a sandbox's other file, which a backup then holds too.
	Simulators *bbolt.DB

	at   Location
	now  clock.Clock
	disk *disk // nil in an emulator
}

// Open opens the data, or creates it. It refuses data that has lost a part, rather than start afresh.
// secretText, if not empty, is used instead of the directory's secret.
func Open(ctx context.Context, at Location, secretText string, now clock.Clock) (*Storage, error) {
	s := &Storage{at: at, now: now}
	open := s.openFile
	if at.AWSEndpoint != "" {
		open = s.openEmulator
	}
	err := open(ctx)
	if err == nil {
		err = s.checkInstallation(ctx, secretText)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Platform returns a platform on the storage.
func (s *Storage) Platform() platform.Platform {
	p := platform.New(s.Table, s.Queue, s.now, s.Secret)
	if s.disk != nil {
		p.Problems.WatchStorage(s.disk.check, s.now)
	}
	return p
}

// Close releases the data file.
func (s *Storage) Close() error {
	if s.disk == nil {
		return nil
	}
	return s.disk.file.Close()
}

func (s *Storage) openFile(context.Context) error {
	if err := s.at.checkNotLost(); err != nil {
		return err
	}
	file, err := OpenFile(s.at.Dir, dataFile)
	if err != nil {
		return err
	}
	s.disk = &disk{file: file, low: lowDisk}
	s.disk.Engine, err = bolttable.New(file)
	if err != nil {
		return err
	}
	s.Table = s.disk
	s.Queue, err = boltqueue.New(file, s.now)
	return err
}

func (s *Storage) openEmulator(ctx context.Context) (err error) {
	config, name := s.at.Emulator()
	items := dynamo.New(config, name)
	if err := items.Create(ctx); err != nil {
		return fmt.Errorf("create the table at %s: %w", s.at.AWSEndpoint, err)
	}
	var queues []queue.Name
	for _, consumer := range app.Unconnected().Consumers() {
		queues = append(queues, consumer.Queue)
	}
	s.Table = items
	s.Queue, err = sqs.Create(ctx, config, name+"-", queues...)
	return err
}

// sweep does for the file what DynamoDB's TTL does.
func (s *Storage) sweep(now time.Time) error {
	if s.disk == nil {
		return nil
	}
	return s.disk.Sweep(now)
}
