package httpapi

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/validation"

	"lunas/shared/platform/reject"
)

// huma builds its own errors, such as those of validation, through a global.
func init() {
	huma.NewError = fromHuma
	huma.DefaultArrayNullable = false
	huma.ValidateStrictCasing = true // or AMOUNT would be decoded where amount was checked
}

// fromHuma words huma's error as a rejection. The message names several causes; the field and the reason are the first's.
func fromHuma(status int, message string, causes ...error) huma.StatusError {
	const maxCauses = 5
	var (
		first     *reject.Error
		described []string
	)
	for _, cause := range causes[:min(len(causes), maxCauses)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			rejection := violation(detail)
			described = append(described, rejection.Message)
			if first == nil {
				first = rejection
			}
		}
	}
	switch {
	case status == http.StatusRequestEntityTooLarge:
		return withStatus(status, reject.TooLarge.Because("body_too_large", "{detail}", message))
	case first == nil:
		first = reject.Invalid.Because("body_unreadable", "{detail}", message)
	default:
		first.Message = strings.Join(described, "; ")
	}
	if status != http.StatusUnprocessableEntity {
		status = http.StatusBadRequest
	}
	return withStatus(status, first)
}

// violation names the rule that a value breaks. huma tells that only in words, from formats that it exports.
// The value is left out, because it may be a credential.
func violation(detail *huma.ErrorDetail) *reject.Error {
	field := detail.Location
	for _, place := range []string{"body.", "query.", "path."} {
		field = strings.TrimPrefix(field, place)
	}
	field = fmt.Sprintf("%.100s", field)
	is := func(format string) bool { return operand(format, detail.Message) != "" }
	limit := func(format string) string { return plainDigits(operand(format, detail.Message)) }

	switch detail.Message {
	case validation.MsgUnexpectedProperty, "unknown query parameter":
		return reject.Field(field, "unknown_field", "{detail}", detail.Message)
	case "required query parameter is missing":
		return reject.Field(field, "required", "is required")
	case validation.MsgExpectedInteger, "invalid integer":
		return reject.Field(field, "not_a_whole_number", "expected a whole number")
	case validation.MsgExpectedRFC3339Date:
		return reject.Field(field, "not_a_date", "expected a date such as 2026-03-13")
	case validation.MsgExpectedRFC3339DateTime:
		return reject.Field(field, "not_a_time", "expected a time such as 2026-03-13T10:15:00+07:00")
	}
	switch {
	case is(validation.MsgExpectedRequiredProperty):
		missing := field + "." + operand(validation.MsgExpectedRequiredProperty, detail.Message)
		return reject.Field(strings.TrimPrefix(missing, "body."), "required", "is required")
	case is(validation.MsgExpectedMinimumNumber):
		return reject.Field(field, "below_minimum", "expected at least {limit}", limit(validation.MsgExpectedMinimumNumber))
	case is(validation.MsgExpectedMaximumNumber):
		return reject.Field(field, "above_maximum", "expected at most {limit}", limit(validation.MsgExpectedMaximumNumber))
	case is(validation.MsgExpectedExclusiveMinimumNumber):
		return reject.Field(field, "not_above", "expected more than {limit}", limit(validation.MsgExpectedExclusiveMinimumNumber))
	case limit(validation.MsgExpectedMinLength) == "1", limit(validation.MsgExpectedMinItems) == "1":
		return reject.Field(field, "required", "cannot be empty")
	case is(validation.MsgExpectedMinLength):
		return reject.Field(field, "too_short", "expected at least {limit} characters", limit(validation.MsgExpectedMinLength))
	case is(validation.MsgExpectedMaxLength):
		return reject.Field(field, "too_long", "expected at most {limit} characters", limit(validation.MsgExpectedMaxLength))
	case is(validation.MsgExpectedMaxItems):
		return reject.Field(field, "too_many_items", "expected at most {limit} items", limit(validation.MsgExpectedMaxItems))
	case is(validation.MsgExpectedOneOf):
		rejection := reject.Field(field, "not_a_choice", "expected one of ")
		rejection.Message += operand(validation.MsgExpectedOneOf, detail.Message) // which may be longer than a value can be
		return rejection
	case is(notWholeFormat):
		return reject.Field(operand(notWholeFormat, detail.Message), "not_a_whole_number", "expected a whole number in plain digits")
	case field == "body":
		return reject.Field(field, "body_unreadable", "{detail}", detail.Message)
	default:
		return reject.Field(field, "wrong_format", "{detail}", detail.Message)
	}
}

// operand returns what fills the one verb of a format in a message, or nothing if the message is of another format.
func operand(format, message string) string {
	before, after, _ := strings.Cut(format, "%")
	rest, starts := strings.CutPrefix(message, before)
	rest, ends := strings.CutSuffix(rest, after[1:])
	if !starts || !ends {
		return ""
	}
	return rest
}

// plainDigits writes 9.999999e+06 as 9999999.
func plainDigits(number string) string {
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return number
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
