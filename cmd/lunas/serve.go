package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/crypto/acme"

	"lunas/shared/app"
	"lunas/shared/app/local"
	"lunas/shared/platform/clock"
)

// serverFlags are shared by dev and serve.
type serverFlags struct {
	Addr           string `placeholder:"HOST:PORT" help:"Where to listen (127.0.0.1:8080)."`
	MaxConnections int    `default:"2048" help:"How many connections may be open at once (${default})."`
	AWSEndpoint    string `name:"aws-endpoint" placeholder:"URL" help:"Keep the table and the queues in this LocalStack or moto."`
	AWSName        string `name:"aws-name" default:"lunas" help:"The table's name there, which also starts the queues' names."`
}

func (f serverFlags) location(dir string, sandbox bool) local.Location {
	return local.Location{Dir: dir, AWSEndpoint: f.AWSEndpoint, AWSName: f.AWSName, Sandbox: sandbox}
}

func (f serverFlags) listen(ctx context.Context) (net.Listener, error) {
	if f.MaxConnections < 1 {
		return nil, errors.New("--max-connections: give 1 or more")
	}
	return new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(f.Addr, "127.0.0.1:8080"))
}

type serveCommand struct {
	serverFlags
	dataFlags
	Domain        string `placeholder:"NAME" help:"Speak HTTPS on :443, with a certificate for this name from Let's Encrypt, whose terms you thereby accept."`
	ACMEDirectory string `name:"acme-directory" placeholder:"URL" help:"Get the certificate from this authority instead."`
	Backups       string `placeholder:"DIR" help:"Where the daily backups go (the data's folder backups). Another disk is safer."`
	KeepBackups   uint16 `default:"7" placeholder:"N" help:"How many daily backups to keep (${default}). With 0, none is made."`
}

func (serveCommand) Help() string {
	return `Settings are LUNAS_ variables; see docs/configuration.md.

Examples:

	lunas serve --data /var/lib/lunas --domain pay.example
	LUNAS_PUBLIC_URL=https://pay.example lunas serve --data /var/lib/lunas`
}

var domainName = regexp.MustCompile(`^(?i)([a-z0-9-]+\.)+[a-z][a-z0-9-]+$`)

func (c serveCommand) Validate() error {
	if c.Domain != "" && !domainName.MatchString(c.Domain) {
		return errors.New("--domain: give only the name, such as pay.example, without https:// or a port")
	}
	return nil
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
	server := local.Server{
		Storage: storage, MaxConnections: c.MaxConnections,
		Daily: local.Daily{Dir: cmp.Or(c.Backups, filepath.Join(c.Data, local.BackupsDir)), Keep: int(c.KeepBackups)},
	}
	if c.Domain != "" {
		c.Domain, c.Addr = strings.ToLower(c.Domain), cmp.Or(c.Addr, ":443")
		config.PublicURL = cmp.Or(config.PublicURL, "https://"+c.Domain)
		server.Certificate = local.NewCertificate(c.Domain, c.Data, &acme.Client{DirectoryURL: c.ACMEDirectory})
	}
	listener, err := c.listen(ctx)
	if err != nil {
		return err
	}
	server.App = app.New(storage.Platform(), config)
	server.Handler = server.App.Handler()

	address := fmt.Sprintf("http://%s", listener.Addr())
	if c.Domain != "" {
		address = fmt.Sprintf("https://%s (%s)", c.Domain, listener.Addr())
	}
	fmt.Printf("Lunas is at %s, with the real providers.\n", address)
	if storage.Fresh && config.AdminKey == "" {
		secretFile := filepath.Join(c.Data, local.SecretFile)
		if config.Secret != "" {
			secretFile = `<(echo "$LUNAS_SECRET")`
		}
		fmt.Println(adminKeyLine(server.App.AdminKey, secretFile))
	}
	return server.Serve(ctx, listener)
}
