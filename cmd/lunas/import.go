package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"

	"github.com/cenkalti/backoff/v5"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"lunas/shared/feeds/statement"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
)

type importCommand struct {
	remote
	output
	File    string `arg:"" help:"A GoBiz or ShopeePay report, as CSV or XLSX."`
	Scope   string `required:"" env:"LUNAS_SCOPE" placeholder:"ID" help:"The store whose report it is."`
	Dates   string `enum:",day-first,month-first" default:"" placeholder:"ORDER" help:"How to read 03/04/2026 if nothing in the file tells: day-first or month-first."`
	Zone    string `enum:",WIB,WITA,WIT,UTC" default:"" placeholder:"ZONE" help:"The zone of times that name none: WIB, WITA, WIT or UTC."`
	Preview bool   `help:"Say what the import would add, and store nothing."`
}

// importResult sums up the pages of a file.
type importResult struct {
	Rows    int                    `json:"rows"`
	Known   int                    `json:"known"`
	Added   int                    `json:"added"`
	Skipped []statement.SkippedRow `json:"skipped"`
}

func (importCommand) Help() string {
	return `Rows that Lunas knows are not added again, so a file is safe to import twice.

Examples:

	lunas import --scope scp_demo --preview report.xlsx
	lunas import --scope scp_demo report.xlsx`
}

func (c importCommand) Run(ctx context.Context) error {
	result, err := c.importFile(ctx)
	switch {
	case err != nil && result.Rows > 0 && !c.Preview:
		failure := failureOf(err)
		failure.Message += fmt.Sprintf(" (%d rows are done; importing the file again adds only the rest)", result.Rows)
		return c.failed(failure)
	case err != nil:
		return c.failed(err)
	case c.JSON:
		return printJSON(result)
	}
	result.print(c.Preview)
	return nil
}

func (c importCommand) importFile(ctx context.Context) (importResult, error) {
	result := importResult{Skipped: []statement.SkippedRow{}}
	file, err := os.ReadFile(c.File)
	switch {
	case err != nil:
		return result, unreadableFile(err)
	case len(file) == 0:
		return result, reject.Invalid.Because("empty_file", "{file} is empty", c.File)
	case len(file) > httpapi.MaxFileBytes:
		return result, reject.TooLarge.Because("file_too_large", "the file is larger than {limit} MB; export a shorter period", httpapi.MaxFileBytes>>20)
	}

	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionSetDescription("Importing"), progressbar.OptionSetRenderBlankState(true))
	defer func() { _ = bar.Clear() }()
	for offset := new(0); offset != nil; {
		page, err := c.importPage(ctx, file, *offset)
		if err != nil {
			return result, err
		}
		result = importResult{result.Rows + page.Rows, result.Known + page.Known, result.Added + page.Added, append(result.Skipped, page.Skipped...)}
		offset = page.NextOffset
		if offset != nil {
			bar.ChangeMax(page.TotalRows)
			_ = bar.Set(*offset) // a bar that cannot be drawn stops no import
		}
	}
	return result, nil
}

// importPage tries again while Lunas is too busy to finish, which is harmless (Q5).
func (c importCommand) importPage(ctx context.Context, file []byte, offset int) (statement.Imported, error) {
	query := url.Values{"offset": {strconv.Itoa(offset)}}
	if c.Dates != "" {
		query.Set("dates", c.Dates)
	}
	if c.Zone != "" {
		query.Set("zone", c.Zone)
	}
	if c.Preview {
		query.Set("preview", "true")
	}
	path := "/api/scopes/" + url.PathEscape(c.Scope) + "/statements?" + query.Encode()
	return backoff.Retry(ctx, func() (statement.Imported, error) {
		page, err := call[statement.Imported](ctx, c.remote, http.MethodPost, path, file)
		if refusal, ok := errors.AsType[*httpapi.Error](err); !ok || refusal.Status != http.StatusServiceUnavailable {
			err = backoff.Permanent(err)
		}
		return page, err
	}, backoff.WithMaxTries(5))
}

// print lists the skipped rows by their cause.
func (r importResult) print(preview bool) {
	const shownLines = 5
	summary := "Rows: %d (%d added, %d already known, %d skipped)\n"
	if preview {
		summary = "Nothing is imported yet. Rows: %d (%d to add, %d already known, %d to skip)\n"
	}
	fmt.Printf(summary, r.Rows, r.Added, r.Known, len(r.Skipped))
	var causes []string
	byCause := map[string][]statement.SkippedRow{}
	for _, row := range r.Skipped {
		if byCause[row.Cause] == nil {
			causes = append(causes, row.Cause)
		}
		byCause[row.Cause] = append(byCause[row.Cause], row)
	}
	for _, cause := range causes {
		rows := byCause[cause]
		for _, row := range rows[:min(len(rows), shownLines)] {
			fmt.Printf("  line %d: %s\n", row.Line, row.Reason)
		}
		if len(rows) > shownLines {
			fmt.Printf("  and %d more like it, which --json lists\n", len(rows)-shownLines)
		}
	}
}
