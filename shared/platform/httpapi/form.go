package httpapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"github.com/danielgtaylor/huma/v2"
)

const formType = "application/x-www-form-urlencoded"

var formFormat = huma.Format{Marshal: huma.DefaultJSONFormat.Marshal, Unmarshal: unmarshalFormOrJSON}

// unmarshalFormOrJSON goes by the body and not by its label, since curl -d calls JSON a form.
// Like unmarshal, it refuses a name that appears twice.
func unmarshalFormOrJSON(body []byte, into any) error {
	body = bytes.TrimSpace(body)
	if bytes.HasPrefix(body, []byte("{")) {
		return unmarshal(body, into)
	}
	form, err := url.ParseQuery(string(body))
	if err != nil || !bytes.Contains(body, []byte("=")) {
		return errors.New("expected a JSON object, or a form such as name=value&other=value with its values percent-encoded")
	}
	fields := make(map[string]string, len(form))
	for name, values := range form {
		if len(values) > 1 {
			return fmt.Errorf("the form has the field %.40q twice", name)
		}
		fields[name] = values[0]
	}
	asJSON, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return unmarshal(asJSON, into)
}
