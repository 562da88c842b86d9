package main

import (
	"context"
	"errors"
	"fmt"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/platform/clock"
	"lunas/shared/sandbox"
)

type devCommand struct {
	serverFlags
	Data string `default:"lunas-sandbox" placeholder:"DIR" help:"Where the data is kept (${default})."`
}

func (c devCommand) Run(ctx context.Context) (err error) {
	config, err := app.FromEnvironment()
	if err != nil {
		return err
	}
	world, err := sandbox.Open(ctx, c.Data, clock.System)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, world.Close()) }()
	storage, err := local.Open(ctx, c.location(c.Data, true), config.Secret, world.Clock.Now)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, storage.Close()) }()
	listener, err := c.listen(ctx)
	if err != nil {
		return err
	}

	world.Configure(&config)
	a := app.New(storage.Platform(), config)
	if err := world.Seed(ctx, a); err != nil {
		return fmt.Errorf("add the demo data: %w", err)
	}
	if err := world.SeedAcquirer(ctx, a); err != nil {
		return fmt.Errorf("add the store at the simulated acquirer: %w", err)
	}
	key, signIn := a.AdminKey, "#key="+a.AdminKey
	if config.AdminKey != "" {
		key, signIn = "$LUNAS_ADMIN_KEY", "" // the operator's own choice stays out of the output
	}
	fmt.Printf(welcome, listener.Addr(), key, sandbox.DemoScope, signIn)
	storage.Simulators = world.File()
	server := local.Server{App: a, Storage: storage, Handler: a.Handler(world.Routes(a)...), MaxConnections: c.MaxConnections}
	return server.Serve(ctx, listener)
}

const welcome = `Lunas SANDBOX is at http://%[1]s. Its providers are simulated, and no money moves.
Admin key: %[2]s
Console:   http://%[1]s/console%[4]s

Create a payment in the demo store:

  curl http://%[1]s/api/payments -H "Authorization: Bearer %[2]s" \
    -d '{"scopeId": "%[3]s", "amount": 25000, "reference": "first"}'

`
