// Package app is the one place that wires domains, feeds and jobs together.
package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"lunas/shared/feeds/gopay"
	"lunas/shared/feeds/notification"
	"lunas/shared/feeds/push"
	"lunas/shared/feeds/shopee"
	"lunas/shared/matching"
	"lunas/shared/orders"
	"lunas/shared/payments"
	"lunas/shared/platform"
	"lunas/shared/platform/auth"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/problems"
	"lunas/shared/platform/queue"
	"lunas/shared/platform/secret"
	"lunas/shared/platform/upstream"
	"lunas/shared/points"
	"lunas/shared/poller"
	"lunas/shared/report"
	"lunas/shared/scopes"
	"lunas/shared/uniqueamount"
	"lunas/shared/wallet"
	"lunas/shared/webhooks"
	"lunas/shared/writer"
)

const feedTimeout = 8 * time.Second

// App is all of Lunas. Making one calls nothing, so every Lambda can start from it.
type App struct {
	platform.Platform
	// AdminKey is the first admin key.
	AdminKey string
	Writer   *writer.Writer
	Scopes   *scopes.Service
	Payments *payments.Service
	Matching *matching.Service
	Poller   *poller.Service
	Points   *points.Service
	Wallet   *wallet.Service
	Orders   *orders.Service

	api     httpapi.API
	modules platform.Module
}

// Extra wires more into a Lunas. Package heavy has the rest of it.
type Extra func(*App, Config)

// New wires Lunas onto a platform.
func New(p platform.Platform, config Config, extras ...Extra) *App {
	a := &App{Platform: p, AdminKey: cmp.Or(config.AdminKey, auth.FirstAdminKey(p.Secret))}

	feedClient := upstream.NewClient(feedTimeout)
	goPay, shopeePay := gopay.Provider(config.GoPay, feedClient, p.Secret), shopee.Provider(config.Shopee, feedClient, p.Now)
	a.Writer = writer.New(p)
	a.Scopes = scopes.New(p, goPay.Provider, shopeePay.Provider)
	a.Payments = payments.New(p, a.Scopes, a.Writer)
	totals := uniqueamount.New(p, a.Payments, a.Writer)
	a.Payments.AddMethod(totals)
	a.Matching = matching.New(p, a.Payments, totals, a.Writer)
	a.Poller = poller.New(p, totals, a.Matching, goPay, shopeePay)
	a.Points = points.New(p, config.AS400)
	a.Wallet = wallet.New(p, a.Payments)
	a.Payments.AddPurpose(a.Wallet.TopUps())
	a.Orders = orders.New(p, a.Wallet, config.Numbers)

	checkScope := func(ctx context.Context, id string) error {
		_, err := a.Scopes.Scope(ctx, id)
		return err
	}
	keys := auth.New(p, config.AdminKey, checkScope)
	a.api = httpapi.API{Authenticate: keys.Authenticate, PublicURL: config.PublicURL, Origins: config.Origins, Now: p.Now}

	a.Add(keys.Module())
	a.Add(a.Writer.Module())
	a.Add(a.Scopes.Module())
	a.Add(a.Payments.Module())
	a.Add(a.Matching.Module())
	a.Add(a.Poller.Module())
	a.Add(push.Module(a.Matching))
	a.Add(notification.Module(a.Matching))
	a.Add(gopay.Module(a.Scopes, config.GoPay, feedClient))
	a.Add(a.Points.Module())
	a.Add(a.Wallet.Module())
	a.Add(a.Orders.Module())
	a.Add(report.Books{Matching: a.Matching, Points: a.Points, Wallet: a.Wallet, Orders: a.Orders, Now: p.Now}.Module())
	a.Add(webhooks.New(p, config.Webhooks, checkScope).Module())
	for _, extra := range extras {
		extra(a, config)
	}
	return a
}

// Unconnected returns a Lunas that can only be asked what functions it has.
func Unconnected(extras ...Extra) *App {
	return New(platform.New(nil, nil, clock.System, secret.Placeholder()), Config{}, extras...)
}

// Add gives Lunas a module's functions.
func (a *App) Add(m platform.Module) {
	a.modules.Routes = append(a.modules.Routes, m.Routes...)
	a.modules.Consumers = append(a.modules.Consumers, m.Consumers...)
	a.modules.Workers = append(a.modules.Workers, m.Workers...)
	a.modules.EveryMinute = append(a.modules.EveryMinute, m.EveryMinute...)
}

// Consumers returns the consumer of every queue.
func (a *App) Consumers() []queue.Consumer {
	consumers := slices.Clone(a.modules.Consumers)
	for _, worker := range a.modules.Workers {
		consumers = append(consumers, a.Jobs.Consumer(worker))
	}
	return consumers
}

// Schedule is what runs every minute. One part's failure does not stop the others.
func (a *App) Schedule(ctx context.Context) error {
	var failures []error
	for _, part := range a.modules.EveryMinute {
		failures = append(failures, part(ctx))
	}
	_, err := a.QueueDueJobs(ctx)
	failures = append(failures, err)
	open, err := a.Problems.All(ctx)
	problems.Log(ctx, open)
	return errors.Join(append(failures, err)...)
}

// QueueDueJobs sends for every job that is due, and says how many there were.
func (a *App) QueueDueJobs(ctx context.Context) (due int, err error) {
	var queues []queue.Name
	for _, worker := range a.modules.Workers {
		queues = append(queues, worker.Queue)
	}
	return a.Jobs.QueueDue(ctx, queues...)
}
