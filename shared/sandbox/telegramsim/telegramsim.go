// Package telegramsim is the one method of Telegram's Bot API that Lunas calls, sendMessage.
package telegramsim

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
)

// maxKept bounds the messages that a sandbox remembers.
const maxKept = 1000

// TelegramMessage is one that a chat has received.
type TelegramMessage struct {
	ChatID string `json:"chatId"`
	Text   string `json:"text"`
}

// Answer is the Bot API's reply.
type Answer struct {
	OK          bool       `json:"ok"`
	Code        int        `json:"error_code,omitzero"`
	Description string     `json:"description,omitempty"`
	Parameters  Parameters `json:"parameters,omitzero"`
}

// Parameters say more about a refusal.
type Parameters struct {
	RetryAfter int   `json:"retry_after,omitzero"`
	MigrateTo  int64 `json:"migrate_to_chat_id,omitzero"`
}

// Server knows every bot and every chat. Its zero value is ready to serve.
type Server struct {
	mu       sync.Mutex
	messages []TelegramMessage
	refusals map[string]Answer // by chat
}

// Refuse gives the answer to every message for a chat. The zero Answer ends that.
func (s *Server) Refuse(chatID string, answer Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refusals == nil {
		s.refusals = map[string]Answer{}
	}
	s.refusals[chatID] = answer
}

// Messages returns what has been received, oldest first.
func (s *Server) Messages() []TelegramMessage {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages)
}

var sendMessage = regexp.MustCompile(`^/bot\d+:[\w-]+/sendMessage$`)

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer := s.answer(r)
	w.Header().Set("Content-Type", "application/json")
	if !answer.OK {
		w.WriteHeader(answer.Code)
	}
	_ = json.NewEncoder(w).Encode(answer) // fails only if the caller has left
}

func (s *Server) answer(r *http.Request) Answer {
	var request struct {
		ChatID string `json:"chat_id"`
		Text   string `json:"text"`
	}
	if r.Header.Get("Content-Type") == "application/json" {
		_ = json.NewDecoder(r.Body).Decode(&request) // what cannot be read counts as left out
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case !sendMessage.MatchString(r.URL.Path):
		return Answer{Code: http.StatusNotFound, Description: "Not Found"}
	case strings.TrimSpace(request.Text) == "":
		return Answer{Code: http.StatusBadRequest, Description: "Bad Request: message text is empty"}
	case request.ChatID == "":
		return Answer{Code: http.StatusBadRequest, Description: "Bad Request: chat_id is empty"}
	case len(utf16.Encode([]rune(request.Text))) > 4096:
		return Answer{Code: http.StatusBadRequest, Description: "Bad Request: message is too long"}
	case s.refusals[request.ChatID].Code != 0:
		return s.refusals[request.ChatID]
	}
	s.messages = append(s.messages[max(0, len(s.messages)-maxKept+1):], TelegramMessage{request.ChatID, request.Text})
	return Answer{OK: true}
}
