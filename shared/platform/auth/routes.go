package auth

import (
	"context"
	"net/http"
	"time"

	"lunas/shared/platform"
	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/ids"
	"lunas/shared/platform/reject"
	"lunas/shared/platform/table"
)

// ErrKeyInUse rejects a key that would revoke itself.
const ErrKeyInUse reject.Code = "KEY_IN_USE"

// Module returns the routes for keys. checkScope rejects the id of a scope that does not exist.
func (k *Keys) Module(checkScope func(ctx context.Context, id string) error) platform.Module {
	k.checkScope = checkScope
	admin := []actor.Role{actor.Admin}
	return platform.Module{Routes: []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "create-key", Method: http.MethodPost, Path: "/api/keys", Allow: admin,
			Summary: "Make a key, which is shown once", Statuses: []int{201}, Rejects: httpapi.Rejects{reject.NotFound: 404},
		}, k.create),
		httpapi.NewRoute(httpapi.Operation{
			Name: "list-keys", Method: http.MethodGet, Path: "/api/keys", Allow: admin,
			Summary: "List the keys in use",
		}, k.list),
		httpapi.NewRoute(httpapi.Operation{
			Name: "revoke-key", Method: http.MethodDelete, Path: "/api/keys/{id}", Allow: admin,
			Summary: "Revoke a key, everywhere within 30 seconds", Rejects: httpapi.Rejects{reject.NotFound: 404, ErrKeyInUse: 409},
		}, k.revoke),
	}, EveryMinute: []func(context.Context) error{k.PublishFirst}}
}

// KeyRequest says what a key is for.
type KeyRequest struct {
	Name    string     `json:"name" minLength:"1" maxLength:"100"`
	Role    actor.Role `json:"role" enum:"admin,server,viewer,pos,feed"`
	ScopeID string     `json:"scopeId,omitempty" maxLength:"64" doc:"For a feed key, and no other: the scope that it may push into."`
	Outlet  string     `json:"outlet,omitempty" maxLength:"32" doc:"Recorded on the points that the key spends."`
}

// Key is what is known of a key, which does not include the key.
type Key struct {
	ID string `json:"id"`
	KeyRequest
	CreatedAt time.Time `json:"createdAt,omitzero"`
}

// NewKey is a key as it is shown once.
type NewKey struct {
	Key
	Token string `json:"key"`
}

func (k *Keys) create(ctx context.Context, in *struct{ Body KeyRequest }) (*httpapi.Reply[NewKey], error) {
	switch request := in.Body; {
	case request.Role == actor.Feed && request.ScopeID == "":
		return nil, reject.Field("scopeId", "feed_key_needs_scope", "a feed key needs the scope that it may push into")
	case request.Role != actor.Feed && request.ScopeID != "":
		return nil, reject.Field("scopeId", "key_takes_no_scope", "only a feed key is tied to a scope; a {role} key reaches them all", request.Role)
	case request.ScopeID != "":
		if err := k.checkScope(ctx, request.ScopeID); err != nil {
			return nil, err
		}
	}
	token := "lunas_" + ids.Random(20) + ids.Random(20)
	key := keyFor(token)
	key.KeyRequest, key.CreatedAt = in.Body, k.Now()
	if err := k.Table.Commit(ctx, table.Put(&key)); err != nil {
		return nil, err
	}
	return httpapi.Answer(http.StatusCreated, NewKey{key.Key, token}), nil
}

func (k *Keys) list(ctx context.Context, in *httpapi.ListQuery) (*httpapi.Reply[httpapi.Page[Key]], error) {
	listing := table.Listing[storedKey]{Index: table.IndexA, PKs: []string{"keys"}}
	reply, err := httpapi.List(ctx, k.Table, *in, listing, func(key storedKey) Key { return key.Key })
	if err != nil || reply.Body.NextCursor != nil {
		return reply, err
	}
	// The first admin key is not stored until it is revoked. It is the oldest, so it follows the last page's keys.
	first, err := k.first(ctx)
	if err != nil {
		return nil, err
	}
	for _, key := range first {
		if err := k.Table.Load(ctx, &key); err != nil {
			return nil, err
		}
		if !key.Exists() {
			reply.Body.Items = append(reply.Body.Items, key.Key)
		}
	}
	return reply, nil
}

func (k *Keys) revoke(ctx context.Context, in *httpapi.ByID) (*struct{}, error) {
	if in.ID == httpapi.CallerOf(ctx).KeyID {
		return nil, ErrKeyInUse.Because("key_in_use", "a key cannot revoke itself, so that one admin key always remains; use another")
	}
	key, found, err := k.find(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, reject.Missing("key", in.ID)
	}
	key.Revoked = true
	defer k.trusted.Remove(key.ID)
	return nil, k.Table.Commit(ctx, table.Put(&key).Regardless())
}
