package wallet

import (
	"context"

	"lunas/shared/platform/httpapi"
)

func (s *Service) createHold(ctx context.Context, in *struct{ Body HoldRequest }) (*httpapi.Reply[HoldView], error) {
	view, repeat, err := s.PlaceHold(ctx, httpapi.CallerOf(ctx), in.Body)
	return httpapi.Created(view, repeat), err
}

func (s *Service) getHold(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[HoldView], error) {
	view, err := s.GetHold(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(view), err
}

type captureInput struct {
	httpapi.ByID
	Body *CaptureRequest
}

func (s *Service) captureHold(ctx context.Context, in *captureInput) (*httpapi.Reply[HoldView], error) {
	var request CaptureRequest
	if in.Body != nil {
		request = *in.Body
	}
	view, err := s.CaptureHold(ctx, httpapi.CallerOf(ctx), in.ID, request)
	return httpapi.OK(view), err
}

func (s *Service) releaseHold(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[HoldView], error) {
	view, err := s.ReleaseHold(ctx, httpapi.CallerOf(ctx), in.ID)
	return httpapi.OK(view), err
}
