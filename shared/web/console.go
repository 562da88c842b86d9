package web

import (
	"context"
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/qris"
)

// consoleRoutes are the parts of the API that exist for the console's sake.
func consoleRoutes() []httpapi.Route {
	return []httpapi.Route{
		httpapi.NewRoute(httpapi.Operation{
			Name: "get-own-key", Method: http.MethodGet, Path: "/api/keys/self",
			Confines: httpapi.ToStore | httpapi.ToOutlet,
			Allow:    []actor.Role{actor.Server, actor.Viewer, actor.POS, actor.Feed},
			Summary:  "Read the name and role of the key that asks",
		}, getOwnKey),
		httpapi.NewRoute(httpapi.Operation{
			Name: "draw-member-qr", Method: http.MethodPost, Path: "/api/as400/member-qr", Allow: []actor.Role{actor.Server},
			Summary: "Draw a member's token as a QR", Produces: "image/png",
			Needs: needs.Needs{Table: needs.Read},
		}, drawMemberQR),
	}
}

// OwnKey lets a page offer only what its key may do.
type OwnKey struct {
	ID      string     `json:"id" doc:"Its id."`
	Name    string     `json:"name" doc:"The key's name."`
	Role    actor.Role `json:"role" enum:"admin,server,viewer,pos,feed" doc:"What the key may do."`
	ScopeID string     `json:"scopeId,omitempty" doc:"The one store that it reaches, if it is confined."`
	Outlet  string     `json:"outlet,omitempty" doc:"Its outlet, if it has one."`
}

func getOwnKey(ctx context.Context, _ *struct{}) (*httpapi.Reply[OwnKey], error) {
	caller := httpapi.CallerOf(ctx)
	return httpapi.OK(OwnKey{caller.KeyID, caller.Name, caller.Role, caller.ScopeID, caller.Outlet}), nil
}

// MemberQRRequest carries the token in the body, which keeps it out of access logs.
type MemberQRRequest struct {
	Token string `json:"token" maxLength:"256" pattern:"^SH\\|[!-~]+$" patternDescription:"a token from member-token" doc:"The member's token, from their QR code."`
}

func drawMemberQR(_ context.Context, in *struct{ Body MemberQRRequest }) (*httpapi.File, error) {
	picture, err := qris.PNG(in.Body.Token)
	return &httpapi.File{ContentType: "image/png", Body: picture}, err
}
