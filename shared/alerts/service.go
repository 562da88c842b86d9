// Package alerts tells people, by Telegram or e-mail, when a problem starts and when it ends.
//
// Each channel remembers what it has been told. Every minute that is compared with the list of
// problems, and a job sends the difference as one message. So a message that fails is never lost,
// and a problem that comes and goes between two looks wakes nobody.
package alerts

import (
	"context"
	"net/http"
	"sync"
	"time"

	"lunas/shared/platform"
	"lunas/shared/platform/egress"
	"lunas/shared/platform/upstream"
)

// SendTimeout is how long Telegram or a mail server has to take a message.
const SendTimeout = 15 * time.Second

// Config says where alerts may go.
type Config struct {
	TelegramURL string `env:"TELEGRAM_URL" envDefault:"https://api.telegram.org"`
	// MailHosts may be private, and may be spoken to without TLS.
	MailHosts []egress.Host `env:"MAIL_HOSTS"`
	// Sandbox marks the messages as such, and lets mail reach this machine. No variable sets it.
	Sandbox bool
}

// Guard says which mail servers may be reached.
func (c Config) Guard() egress.Guard { return egress.Guard{Listed: c.MailHosts, Loopback: c.Sandbox} }

// Service keeps the channels.
type Service struct {
	platform.Platform
	config Config
}

// New returns the service.
func New(p platform.Platform, config Config) *Service { return &Service{Platform: p, config: config} }

// SendMail delivers a message by e-mail. Package mail has it, so that only the functions that send link SMTP.
type SendMail func(context.Context, EmailSettings, Message) error

// Sender is the part of the service that sends.
type Sender struct {
	*Service
	client   *http.Client
	sendMail SendMail

	mu sync.Mutex
	// toldOfStorage is what each channel has been told while nothing could be stored, by its id.
	toldOfStorage map[string]told
}

// Sender returns the part that sends.
func (s *Service) Sender(sendMail SendMail) *Sender {
	return &Sender{Service: s, client: upstream.NewClient(SendTimeout), sendMail: sendMail, toldOfStorage: map[string]told{}}
}
