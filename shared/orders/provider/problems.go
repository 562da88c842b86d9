package provider

import "lunas/shared/platform/problems"

// theProvider is the subject of its problems, since there is one provider.
const theProvider = "numbers"

var (
	providerRefuses = problems.Kind{
		Name: "provider_refuses", Severity: problems.Outage, Page: "orders",
		English:    "The number provider refuses purchases with {reason}. Check your key, balance and standing in its dashboard.",
		Indonesian: "Penyedia nomor menolak pembelian. Periksa kunci, saldo, dan status akun Anda di dasbornya.",
	}
	providerDown = problems.Kind{
		Name: "provider_down", Severity: problems.Outage, Page: "orders",
		English:    "The number provider does not answer. Check LUNAS_NUMBERS_URL and the provider's status. Money for open orders stays held.",
		Indonesian: "Penyedia nomor tidak menjawab. Periksa LUNAS_NUMBERS_URL dan status penyedia. Dana pesanan yang masih terbuka tetap ditahan.",
	}
	providerClock = problems.Kind{
		Name: "provider_clock", Severity: problems.Fault, Page: "orders",
		English:    "The number provider's clock differs from this server's by {difference}. Set the server's clock. Until then, a purchase whose reply is lost keeps its money held.",
		Indonesian: "Jam penyedia nomor berselisih {difference} dari jam server ini. Betulkan jam server. Sampai itu dilakukan, dana pembelian yang jawabannya hilang tetap ditahan.",
	}
	providerZone = problems.Kind{
		Name: "provider_zone", Severity: problems.Fault, Page: "orders",
		English:    "The number provider writes its times in the zone {seen}, and Lunas reads them in {zone}. Correct LUNAS_NUMBERS_ZONE. Until then, a purchase whose reply is lost keeps its money held.",
		Indonesian: "Penyedia nomor menulis waktunya dalam zona {seen}, sedangkan Lunas membacanya dalam {zone}. Betulkan LUNAS_NUMBERS_ZONE. Sampai itu dilakukan, dana pembelian yang jawabannya hilang tetap ditahan.",
	}
)
