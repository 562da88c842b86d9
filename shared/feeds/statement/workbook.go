package statement

import (
	"errors"
	"slices"

	"lunas/shared/feeds/statement/xlsx"
	"lunas/shared/platform/reject"
)

// paymentsSheet is where a GoBiz workbook lists what came by QRIS.
const paymentsSheet = "Midtrans Payments"

// errNoReport stops the reading of a sheet that has no header where one would be.
var errNoReport = errors.New("the sheet is not a report")

func readWorkbook(file []byte) (*sheet, error) {
	book, err := xlsx.Open(file)
	if err != nil {
		return nil, rejectWorkbook(err)
	}
	candidates := book.Sheets
	if at := slices.IndexFunc(candidates, func(s xlsx.Sheet) bool { return s.Name == paymentsSheet }); at >= 0 {
		candidates = candidates[at : at+1]
	}

	var (
		report     *sheet
		reportName string
		size       fileSize
	)
	for _, candidate := range candidates {
		s := &sheet{from1904: book.From1904}
		err := book.Rows(candidate, func(line int, cells []string) error {
			if s.header == nil && line > titleRows {
				return errNoReport
			}
			if err := size.count(cells); err != nil {
				return err
			}
			return s.add(line, unwrapped(cells), nil)
		})
		switch {
		case err != nil && !errors.Is(err, errNoReport):
			return nil, rejectWorkbook(err)
		case s.header == nil:
			continue
		case report != nil:
			return nil, rejectFile("several_reports", `the sheets "{sheet}" and "{otherSheet}" are both reports; save and import each on its own`,
				shown(clean(reportName)), shown(clean(candidate.Name)))
		}
		report, reportName = s, candidate.Name
	}
	if report == nil {
		return nil, errNoHeader
	}
	return report, nil
}

func rejectWorkbook(err error) error {
	if _, rejected := errors.AsType[*reject.Error](err); rejected {
		return err
	}
	if errors.Is(err, xlsx.ErrTooMuchText) {
		return errTooMuchText
	}
	if errors.Is(err, xlsx.ErrTooLarge) {
		return tooLarge("workbook_too_large", "the workbook holds more than {limit} MB of cells, unzipped", xlsx.MaxUnzippedBytes>>20)
	}
	return rejectFile("unreadable_workbook", "the file cannot be read as an XLSX workbook: {detail}", err)
}
