// Package sticker reads a store's QRIS from a picture, so that nobody has to copy its text.
package sticker

import (
	"context"
	"errors"
	"net/http"

	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/qris"
	"lunas/shared/qris/picture"
)

// Module returns the route.
func Module() platform.Module {
	// A decoded photo is large, and `lunas serve` shares its memory with everything else.
	r := reader{busy: make(chan struct{}, 1)}
	return platform.Module{Routes: []httpapi.Route{httpapi.NewRoute(httpapi.Operation{
		Name: "read-qris", Method: http.MethodPost, Path: "/api/qris/read", Allow: []actor.Role{actor.Admin},
		Summary: "Read a QRIS from a PNG or JPEG", MaxBodyBytes: httpapi.MaxFileBytes,
		Rejects: httpapi.Rejects{reject.TooLarge: http.StatusRequestEntityTooLarge, qris.ErrInvalid: http.StatusUnprocessableEntity},
		Needs:   needs.Needs{Table: needs.Read, MemoryMB: 1024}, // a decoded photo is large
	}, r.read)}}
}

// Sticker is a QRIS that was read from a picture.
type Sticker struct {
	Payload        string  `json:"payload" doc:"A scope's staticQris."`
	MerchantName   string  `json:"merchantName" doc:"The merchant's name in the QRIS."`
	MerchantCity   string  `json:"merchantCity" doc:"The merchant's city in the QRIS."`
	NMID           string  `json:"nmid" doc:"The National Merchant ID in the QRIS."`
	Unusable       *string `json:"unusable" doc:"Why no store can be registered with it, if so."`
	UnusableReason string  `json:"unusableReason,omitempty" enum:"foreign,transfer,dynamic,no_account" doc:"The same, for a program."`
}

type reader struct{ busy chan struct{} }

func (r reader) read(ctx context.Context, in *struct {
	RawBody []byte `contentType:"image/*"`
}) (*httpapi.Reply[Sticker], error) {
	select {
	case r.busy <- struct{}{}:
		defer func() { <-r.busy }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	code, err := picture.Read(in.RawBody)
	if rejection, ok := errors.AsType[*reject.Error](err); ok {
		return nil, rejection.In("body")
	}
	if err != nil {
		return nil, err
	}
	sticker := Sticker{Payload: code.Payload, MerchantName: code.MerchantName, MerchantCity: code.MerchantCity, NMID: code.NMID}
	_, err = qris.ParseStatic(code.Payload)
	if rejection, ok := errors.AsType[*reject.Error](err); ok {
		sticker.Unusable, sticker.UnusableReason = &rejection.Message, rejection.Reason
	}
	return httpapi.OK(sticker), nil
}
