package httpapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"
)

const jsonType = "application/json"

// notWholeFormat carries the field through huma, which keeps only the text of a decoder's error.
const notWholeFormat = "%s is not a whole number in plain digits"

var jsonFormat = huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshal}

// unmarshal refuses a name that appears twice, which could slip a value past validation or
// let pasted text replace a field. Sorting the names makes a repeat's raw JSON compare equal.
func unmarshal(body []byte, into any) error {
	value := jsontext.Value(bytes.Clone(body))
	if err := value.Format(jsontext.ReorderRawObjects(true)); err != nil {
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return fmt.Errorf("%w, at byte %d", syntax.Err, syntax.ByteOffset)
		}
		return err
	}
	err := json.Unmarshal(value, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return errors.New("expected an object, with no number out of range")
		}
		// Validation has passed, which only leaves numbers such as 25000.0 and 1e30.
		return fmt.Errorf(notWholeFormat, mismatch.Field)
	}
	return err
}
