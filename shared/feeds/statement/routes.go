package statement

import (
	"context"
	"net/http"

	"lunas/shared/matching"
	"lunas/shared/platform"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/needs"
	"lunas/shared/platform/reject"
	"lunas/shared/poller"
	"lunas/shared/scopes"
)

// Module returns the source's route.
func Module(matcher *matching.Service, feeds *poller.Service) platform.Module {
	return platform.Module{Routes: []httpapi.Route{httpapi.NewRoute(httpapi.Operation{
		Name: "import-statement", Method: http.MethodPost, Path: "/api/scopes/{id}/statements", Allow: scopes.Pushers,
		Confines:     httpapi.ToStore,
		Summary:      "Import a GoBiz or ShopeePay report",
		Description:  "The body is the file, as CSV or XLSX. Send it again with each nextOffset until that is null. Repeating a call does no harm.",
		Rejects:      httpapi.Rejects{reject.NotFound: http.StatusNotFound, reject.TooLarge: http.StatusRequestEntityTooLarge},
		MaxBodyBytes: httpapi.MaxFileBytes,
		Needs:        needs.Needs{MemoryMB: 1024}, // processor time comes with memory
	}, NewImporter(matcher, feeds).importStatement)}}
}

type upload struct {
	httpapi.ByID
	Offset  int       `query:"offset" minimum:"0" doc:"The nextOffset of the call before."`
	Dates   DateOrder `query:"dates" enum:"day-first,month-first" doc:"How to read 03/04/2026, if nothing in the file tells."`
	Zone    Zone      `query:"zone" enum:"WIB,WITA,WIT,UTC" doc:"Of the times that name none. Without it they are Jakarta's, and a file that looks otherwise is refused."`
	Preview bool      `query:"preview" doc:"Says what the import would add, and stores nothing."`
	RawBody []byte    `contentType:"application/octet-stream"`
}

func (i *Importer) importStatement(ctx context.Context, in *upload) (*httpapi.Reply[Imported], error) {
	page, err := i.Import(ctx, httpapi.CallerOf(ctx), Request{
		ScopeID: in.ID, File: in.RawBody, Offset: in.Offset, Dates: in.Dates, Zone: in.Zone, Preview: in.Preview,
	})
	return httpapi.OK(page), err
}
