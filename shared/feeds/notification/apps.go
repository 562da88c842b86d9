package notification

// acquirer is how a QRIS lists the company that collects its money.
type acquirer struct{ panPrefix, domain string }

var (
	byGoPay     = acquirer{"93600914", "COM.GO-JEK.WWW"}
	byDANA      = acquirer{"93600915", "ID.DANA.WWW"}
	byShopeePay = acquirer{"93600918", "ID.CO.SHOPEE.WWW"}
	byBCA       = acquirer{"93600014", "ID.CO.BCA.WWW"}
	byBRI       = acquirer{"93600002", "ID.CO.BRI.WWW"}
	byBNI       = acquirer{"93600009", "ID.CO.BNI.WWW"}
	byMandiri   = acquirer{"93600008", "ID.CO.BANKMANDIRI.WWW"}
	// anyAcquirer is for an aggregator's app, which resells several.
	anyAcquirer = acquirer{}
)

// merchantApp is an Android app that tells a merchant of QRIS payments.
type merchantApp struct {
	name     string
	acquirer acquirer
	// needsTitle is set where the text alone does not prove a payment.
	needsTitle bool
	// stacks is set if one text may list several sales, each ending in its {reference}.
	stacks   bool
	wordings []wording
}

// merchantApps is every wording that settles a payment, by Android package.
// A wording must fit the whole title and the whole text; see placeholders.
var merchantApps = map[string]merchantApp{
	// Only the title says that the money was received.
	"com.gojek.gopaymerchant": {name: "GoPay Merchant", acquirer: byGoPay, needsTitle: true, wordings: []wording{
		{`Pembayaran QRIS (?:statis |dinamis )?diterima`, `{amount} di {store}`},
	}},
	"com.gojek.resto": {name: "GoBiz", acquirer: byGoPay, stacks: true, wordings: []wording{
		{`Pembayaran QRIS diterima`, `{amount} berhasil diterima\.? ID transaksi ?: ?{reference}`},
	}},
	"id.dana": {name: "DANA", acquirer: byDANA, wordings: []wording{
		{`Pembayaran Masuk`, `{amount} diterima DANA Bisnis`},
		{`Pembayaran Masuk`, `{amount} dari {issuer} berhasil diterima DANA Bisnis`},
	}},
	"com.shopeepay.merchant.id": {name: "Shopee Partner", acquirer: byShopeePay, wordings: []wording{
		{`Pembayaran sebesar {amount} diterima`, `Pembayaran sebesar {amount} telah diterima pada transaksi {id}`},
	}},
	// An RRN is unique only at the payer's bank, so it is no {id}.
	"com.bca.msb": {name: "Merchant BCA", acquirer: byBCA, wordings: []wording{
		{`Merchant ?BCA`, `Anda telah menerima pembayaran QRIS sebesar {amount} dari {issuer}`},
		{`Merchant ?BCA`, `Pembayaran QRIS diterima {store} {amount} {time} RRN ?: ?\w+`},
	}},
	// Only this part of the text is known.
	"id.co.bri.merchant": {name: "BRI Merchant", acquirer: byBRI, wordings: []wording{
		{`{open}`, `{open}\bJenis Transaksi PURCHASE sebesar {amount} SUKSES\b{open}`},
	}},
	"id.co.bni.merchant": {name: "BNI Merchant", acquirer: byBNI, wordings: []wording{
		{`BNI Merchant`, `Transaksi Sebesar {amount} dari {issuer} telah berhasil`},
	}},
	"com.interactive.qrisid": {name: "InterActive QRIS", acquirer: anyAcquirer, wordings: []wording{
		{`Transaksi InterActive QRIS`, `Pembayaran QRIS sebesar {amount} {payer} - {issuer} telah diterima`},
	}},
	// No wording is known, so all of its money waits in the inbox.
	"id.bmri.livinmerchant": {name: "Livin' Merchant", acquirer: byMandiri},
}
