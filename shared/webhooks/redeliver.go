package webhooks

import (
	"context"
	"net/http"

	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/outbox"
	"lunas/shared/platform/table"
)

type redeliveryRequest struct {
	ID        string `path:"id"`
	WebhookID string `query:"webhookId" maxLength:"64" doc:"Send it to this webhook alone, even if that was registered after the event."`
}

func (s *Service) redeliver(ctx context.Context, in *redeliveryRequest) (reply *httpapi.Reply[EventView], err error) {
	err = table.Retry(ctx, func() error {
		var all registry
		d, err := s.loadDispatch(ctx, in.ID, &all)
		if err != nil {
			return err
		}
		if d == nil {
			return httpapi.NotFound("event", in.ID)
		}
		endpointIDs, err := in.recipients(&all, d.Event)
		if err != nil {
			return err
		}
		writes := []table.Write{table.Put(d), outbox.FanOut.At(in.ID, s.Now())}
		for _, endpointID := range endpointIDs {
			writes = append(writes, d.change(endpointID, (*delivery).begin)...)
		}
		reply = httpapi.Answer(http.StatusAccepted, d.view())
		return s.Table.Commit(ctx, writes...)
	})
	return reply, err
}

func (r redeliveryRequest) recipients(all *registry, event outbox.Event) ([]string, error) {
	if r.WebhookID == "" {
		if audience := all.audience(event); len(audience) > 0 {
			return audience, nil
		}
		return nil, httpapi.Conflict("NO_WEBHOOK", "no webhook from the time of this event listens to it; name a newer one with webhookId")
	}
	switch at := all.index(r.WebhookID); {
	case at < 0:
		return nil, httpapi.NotFound("webhook", r.WebhookID)
	case !all.Endpoints[at].listensTo(event):
		return nil, httpapi.Conflict("NO_WEBHOOK", "webhookId: that webhook is disabled, or its filters leave this event out")
	default:
		return []string{r.WebhookID}, nil
	}
}
