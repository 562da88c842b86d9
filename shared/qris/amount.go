package qris

import (
	"strconv"

	"lunas/shared/platform/reject"
)

// MaxAmount is the most rupiah that one QRIS transaction may carry.
const MaxAmount = 10_000_000

// WithAmount returns the payload that asks for exactly this amount. It is marked
// dynamic unless keepStaticTag is set: acquirers' own codes show both forms.
// A code that ParseStatic would call unusable is refused here too.
func (c Code) WithAmount(rupiah int64, keepStaticTag bool) (string, error) {
	if rupiah < 1 || rupiah > MaxAmount {
		return "", reject.Invalid.Because("qris_amount", "a QRIS amount is from 1 to {limit} rupiah, not {amount}", MaxAmount, rupiah)
	}
	var top fields
	if err := top.readStatic(c.Payload); err != nil {
		return "", err
	}
	body := make([]byte, 0, 512) // most codes fit, which keeps it off the heap
	for _, tag := range top.tags() {
		switch tag {
		case tagAmount, tagCRC: // written anew
		case tagTipOrFee, tagFixedFee, tagPercentFee: // the buyer would pay another total than the one looked for
		case tagCurrency:
			amount := strconv.FormatInt(rupiah, 10)
			body = appendField(append(body, top.whole(tag)...), tagAmount, amount)
		case tagUse:
			use := useDynamic
			if keepStaticTag {
				use = useStatic
			}
			body = appendField(body, tagUse, use)
		default:
			body = append(body, top.whole(tag)...)
		}
	}
	return seal(body), nil
}
