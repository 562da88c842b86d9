package sandbox

import (
	"context"
	"net/http"
	"slices"

	"lunas/shared/app"
	"lunas/shared/platform/httpapi"
	"lunas/shared/sandbox/telegramsim"
)

// startTelegram also lets e-mail reach a server on the developer's own machine.
func (s *Sandbox) startTelegram() part {
	s.Telegram = &telegramsim.Server{}
	address := s.serve(s.Telegram)
	list := func(context.Context, *struct{}) (*httpapi.Reply[httpapi.Page[telegramsim.TelegramMessage]], error) {
		messages := append([]telegramsim.TelegramMessage{}, s.Telegram.Messages()...)
		slices.Reverse(messages)
		return httpapi.OK(httpapi.Page[telegramsim.TelegramMessage]{Items: messages}), nil
	}
	return part{
		configure: func(config *app.Config) { config.Alerts.TelegramURL, config.Alerts.Sandbox = address, true },
		seed:      func(context.Context, *app.App) error { return nil },
		routes: func(*app.App) []httpapi.Route {
			return []httpapi.Route{httpapi.NewRoute(control("telegram", http.MethodGet, "/telegram", "List the alerts that Telegram has received since the start"), list)}
		},
	}
}
