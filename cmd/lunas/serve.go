package main

import (
	"context"
	"errors"
	"fmt"
	"net"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/platform/clock"
)

// serverFlags are shared by dev and serve.
type serverFlags struct {
	Addr        string `default:"127.0.0.1:8080" help:"Where to listen."`
	AWSEndpoint string `name:"aws-endpoint" placeholder:"URL" help:"Keep the table and the queues in this LocalStack or moto."`
	AWSName     string `name:"aws-name" default:"lunas" help:"The table's name there, which also starts the queues' names."`
}

func (f serverFlags) location(dir string, sandbox bool) local.Location {
	return local.Location{Dir: dir, AWSEndpoint: f.AWSEndpoint, AWSName: f.AWSName, Sandbox: sandbox}
}

type serveCommand struct {
	serverFlags
	Data string `default:"lunas-data" placeholder:"DIR" help:"Where the data is kept (${default})."`
}

func (serveCommand) Help() string {
	return `Settings are LUNAS_ variables; see docs/configuration.md.

Example:

	LUNAS_PUBLIC_URL=https://pay.example lunas serve --data /var/lib/lunas`
}

func (c serveCommand) Run(ctx context.Context) (err error) {
	config, err := app.FromEnvironment()
	if err != nil {
		return err
	}
	storage, err := local.Open(ctx, c.location(c.Data, false), config.Secret, clock.System)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, storage.Close()) }()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Addr)
	if err != nil {
		return err
	}

	a := app.New(storage.Platform(), config)
	fmt.Printf("Lunas is at http://%s, with the real providers.\n", listener.Addr())
	if storage.Fresh && config.AdminKey == "" {
		fmt.Printf("Admin key, shown this once: %s\n", a.AdminKey)
	}
	return local.Serve(ctx, listener, a.Handler(), a, storage)
}
