package audit

import (
	"context"
	"net/http"

	"lunas/shared/platform/actor"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/table"
)

// AuditEntry is an entry under its name in the OpenAPI document, where the books and the wallet have entries too.
type AuditEntry Entry

type query struct {
	httpapi.ExportQuery
	KeyID   string `query:"keyId" maxLength:"64" doc:"Only what this key did."`
	Action  string `query:"action" maxLength:"64" doc:"Only this action, such as key.revoke."`
	Subject string `query:"subject" maxLength:"256" doc:"Only what was done to this."`
}

func (q *query) selects(e storedEntry) bool {
	return (q.KeyID == "" || q.KeyID == e.KeyID) && (q.Action == "" || q.Action == e.Action) && (q.Subject == "" || q.Subject == e.Subject)
}

// Route lists the trail.
func Route(t *table.Table) httpapi.Route {
	return httpapi.NewRoute(httpapi.Operation{
		Name: "list-audit", Method: http.MethodGet, Path: "/api/audit", Allow: []actor.Role{actor.Admin},
		Summary:     "List who changed what",
		Description: "With keyId, action or subject, a page looks through 1,000 entries, so it may be short and still have a nextCursor.",
	}, func(ctx context.Context, in *query) (*httpapi.Exported[AuditEntry], error) {
		listing := table.Listing[storedEntry]{Index: table.Main, PKs: []string{trail}, Keep: in.selects}
		return httpapi.Export(ctx, t, in.ExportQuery, listing, func(e storedEntry) AuditEntry { return AuditEntry(e.Entry) })
	})
}
