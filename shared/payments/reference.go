package payments

import (
	"cmp"
	"context"

	"lunas/shared/platform/ids"
	"lunas/shared/platform/table"
)

// reference remembers, for good, which payment a client's reference made.
type reference struct {
	table.Stored
	Reference string `json:"reference"`
	Purpose   string `json:"purpose,omitempty"`
	Within    string `json:"owner"` // the payment's owner, or a sale's scope
	Content   string `json:"content"`
	PaymentID string `json:"paymentId"`
}

func referenceOf(request PaymentRequest) reference {
	if request.For == (Owner{}) {
		return reference{Reference: request.Reference, Within: request.ScopeID}
	}
	return reference{Reference: request.Reference, Purpose: request.For.Purpose, Within: request.For.ID}
}

func (r *reference) Place() table.Place {
	return table.Place{Key: table.Key{PK: referencePartition(r.Purpose, r.Reference), SK: r.Within}}
}

func referencePartition(purpose, text string) string {
	return cmp.Or(purpose, "payment") + "-reference#" + ids.Derived(text)
}

// withReference returns the key of the sale that has the reference, in each scope where one does.
func (s *Service) withReference(ctx context.Context, text string) ([]table.Key, error) {
	keys := []table.Key{}
	for used, err := range table.All[reference](ctx, s.Table, table.Range{PK: referencePartition("", text), Limit: 50}) {
		if err != nil {
			return nil, err
		}
		keys = append(keys, (&Payment{ID: used.PaymentID}).Place().Key)
	}
	return keys, nil
}
