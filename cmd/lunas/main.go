// Command lunas runs Lunas in one process, and has the tools that go with it.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	Dev          devCommand          `cmd:"" help:"Run everything against simulated providers."`
	Serve        serveCommand        `cmd:"" help:"Run everything against the real providers."`
	Pay          payCommand          `cmd:"" help:"Draw a QR for an amount, and wait for the money."`
	Verify       verifyCommand       `cmd:"" help:"Recompute every wallet account and the books, and exit 1 if any differs."`
	Import       importCommand       `cmd:"" help:"Import a GoBiz or ShopeePay report into a running Lunas."`
	Export       exportCommand       `cmd:"" help:"Export the books, the report or a list from a running Lunas."`
	QRIS         qrisCommand         `cmd:"" name:"qris" help:"Check a QRIS code or a picture of one, and fix its amount."`
	Login        loginCommand        `cmd:"" help:"Sign in to a provider, to register a store or renew its credentials."`
	Backup       backupCommand       `cmd:"" help:"Write a server's data and its secret to a file, while it runs."`
	Restore      restoreCommand      `cmd:"" help:"Put a backup into an empty directory or DynamoDB table."`
	RotateSecret rotateSecretCommand `cmd:"" help:"Turn to a new secret, with no outage."`
	AcceptSecret acceptSecretCommand `cmd:"" help:"Go on with another secret, after the right one was lost."`
	AdminKey     adminKeyCommand     `cmd:"" help:"Print the first admin key."`
	OpenAPI      openAPICommand      `cmd:"" name:"openapi" help:"Print the OpenAPI document."`
	Version      versionCommand      `cmd:"" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once

	command := kong.Parse(&commands{},
		kong.Name("lunas"),
		kong.Description("The money back end of an Indonesian merchant."),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	err := command.Run()
	if status, said := errors.AsType[exitStatus](err); said {
		os.Exit(int(status))
	}
	command.FatalIfErrorf(err)
}
