// Package bill serves the buyer's page of an invoice. It is apart from web so that the other pages' Lambdas do not link points and wallets.
package bill

import (
	"context"
	"errors"
	"net/http"

	"lunas/shared/invoices"
	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/web"
)

type server struct {
	web.Config
	invoices *invoices.Service
}

// Module returns the page's routes. Its address is all that guards it.
func Module(config web.Config, service *invoices.Service) platform.Module {
	s, anyone := server{config, service}, []actor.Role{actor.Anyone}
	return platform.Module{Routes: []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "show-bill", Method: http.MethodGet, Path: "/i/{id}", Allow: anyone, Produces: "text/html",
			Summary: "The buyer's page of an invoice", Description: "Opening it takes no total.",
		}, s.show),
		httpapi.NewRoute(httpapi.Operation{
			Name: "submit-bill", Method: http.MethodPost, Path: "/i/{id}", Allow: anyone, Produces: "text/html", Statuses: []int{303, 200},
			Summary: "The page's button that asks for a QR", Description: "303 leads back to the page. 200 is the page, saying why there is no QR.",
		}, s.askForQR),
	}}
}

type request struct {
	httpapi.ByID
	web.Browser
}

func (s server) show(ctx context.Context, in *request) (*web.Reply, error) {
	return s.render(ctx, in, false)
}

// askForQR redirects, so that reloading the page does not ask again.
func (s server) askForQR(ctx context.Context, in *request) (*web.Reply, error) {
	bill, err := s.invoices.BillWithQR(ctx, in.ID)
	if reject.Is(err) {
		return s.render(ctx, in, true)
	}
	if err != nil {
		return nil, err
	}
	back := page{Frame: s.Frame("bill", in.Browser), Bill: bill}
	return &web.Reply{Status: http.StatusSeeOther, Location: back.Address()}, nil
}

func (s server) render(ctx context.Context, in *request, qrRejected bool) (*web.Reply, error) {
	bill, err := s.invoices.Bill(ctx, in.ID)
	if errors.Is(err, reject.NotFound) {
		return s.NoPayment(in.Browser)
	}
	if err != nil {
		return nil, err
	}
	reply, err := web.Render(in.Browser, "bill.html", page{s.Frame("bill", in.Browser), bill, qrRejected})
	if err == nil {
		reply.AllowForms()
	}
	return reply, err
}
