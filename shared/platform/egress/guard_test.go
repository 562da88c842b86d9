package egress

import (
	"net"
	"strings"
	"testing"
)

// Nothing in this file looks a name up or opens a connection.

func listing(t *testing.T, entries ...string) Guard {
	t.Helper()
	g := Guard{Listed: make([]Host, len(entries))}
	for i, entry := range entries {
		if err := g.Listed[i].UnmarshalText([]byte(entry)); err != nil {
			t.Fatal(err)
		}
	}
	return g
}

func connects(g Guard, name, port, resolved string) bool {
	return g.control(hostAt(name, port))("tcp", net.JoinHostPort(resolved, port), nil) == nil
}

func TestAPublicNameThatResolvesToASpecialAddressIsRefused(t *testing.T) {
	special := map[string]string{
		"this network": "0.0.0.0", "private A": "10.1.2.3", "private B": "172.31.255.1", "private C": "192.168.1.1",
		"link-local": "169.254.169.254", "CGNAT": "100.100.100.200", "protocol assignments": "192.0.0.192",
		"benchmarking": "198.19.0.1", "multicast": "224.0.0.1", "broadcast": "255.255.255.255",
		"unspecified": "::", "unique local": "fd00:ec2::254", "IPv6 link-local": "fe80::1", "with a zone": "fe80::1%eth0",
		"site-local": "fec0::1", "IPv6 multicast": "ff02::1", "IPv4-mapped": "::ffff:10.0.0.1", "IPv4-compatible": "::10.0.0.1",
		"NAT64": "64:ff9b::a9fe:a9fe", "local NAT64": "64:ff9b:1::a00:1", "6to4": "2002:a00:1::1", "Teredo": "2001::a00:1",
	}
	for mode, g := range map[string]Guard{"default": {}, "dev": {Loopback: true}, "other hosts listed": listing(t, "erp.internal")} {
		for kind, address := range special {
			if connects(g, "shop.example", "443", address) {
				t.Errorf("%s: %s (%s) is let through", mode, address, kind)
			}
			if url := "https://" + net.JoinHostPort(strings.Replace(address, "%", "%25", 1), "443"); g.CheckURL(url) == nil {
				t.Errorf("%s: %s (%s) can be registered", mode, url, kind)
			}
		}
		for _, address := range []string{"93.184.215.14", "2606:2800:21f:cb07::1"} {
			if !connects(g, "shop.example", "8443", address) {
				t.Errorf("%s: the public address %s is refused", mode, address)
			}
		}
	}
}

func TestLoopbackIsReachedOnlyInDev(t *testing.T) {
	for _, name := range []string{"localhost", "shop.example"} {
		for _, address := range []string{"127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1"} {
			if connects(Guard{}, name, "80", address) || !connects(Guard{Loopback: true}, name, "80", address) {
				t.Errorf("%s at %s must be reached in dev, and only there", name, address)
			}
		}
	}
	if connects(Guard{Loopback: true}, "app.localhost", "80", "93.184.215.14") {
		t.Error("plain HTTP to a localhost name can leave the machine")
	}
}

func TestAListedHostMayBePrivateButNotLinkLocal(t *testing.T) {
	g := listing(t, "ERP.internal", " kasir:8080", "10.0.0.5", "fd00::5")
	tests := []struct {
		name, port, resolved string
		want                 bool
	}{
		{"erp.internal", "443", "10.0.0.9", true},
		{"Erp.Internal.", "9000", "127.0.0.1", true},
		{"kasir", "8080", "100.64.0.7", true},
		{"10.0.0.5", "80", "10.0.0.5", true},
		{"fd00:0::5", "80", "fd00::5", true},
		{"kasir", "22", "100.64.0.7", false},
		{"a.erp.internal", "443", "10.0.0.9", false},
		{"shop.example", "443", "10.0.0.5", false},
		{"erp.internal", "80", "169.254.169.254", false},
	}
	for _, tt := range tests {
		if got := connects(g, tt.name, tt.port, tt.resolved); got != tt.want {
			t.Errorf("%s:%s at %s: got %t, want %t", tt.name, tt.port, tt.resolved, got, tt.want)
		}
	}
}

func TestAURLIsJudgedByWhereLunasRuns(t *testing.T) {
	guards := map[string]Guard{"default": {}, "dev": {Loopback: true}, "listed": listing(t, "erp.internal", "10.0.0.5:80")}
	for url, acceptedBy := range map[string]string{
		"https://shop.example/hooks?store=1": "default dev listed",
		"HTTPS://Shop.Example.:8443":         "default dev listed",
		"https://93.184.215.14/":             "default dev listed",
		"http://127.0.0.1:3000/hooks":        "dev",
		"https://[::1]/":                     "dev",
		"http://LOCALHOST./":                 "dev",
		"http://shop.localhost:3000":         "dev",
		"http://erp.internal:9000/":          "listed",
		"http://10.0.0.5/":                   "listed",
		"https://10.0.0.5/":                  "",
		"http://shop.example/":               "",
		"http://localhost.shop.example/":     "",
		"http://93.184.215.14/":              "",
		"https://kasir/":                     "",
		"https://printer.local/":             "",
		"https://2130706433/":                "",
		"https://127.1/":                     "",
		"https://0177.0.0.1/":                "",
		"https://0x7f.0x1/":                  "",
		"https://user:word@shop.example/":    "",
		"https://shop.example:0/":            "",
		"https://shop.example:65536/":        "",
		"https://shop.example/a b":           "",
		"https://shop.example/\r\nX: y":      "",
		"https:///hooks":                     "",
		"shop.example/hooks":                 "",
		"file:///etc/hosts":                  "",
	} {
		for mode, g := range guards {
			if err := g.CheckURL(url); (err == nil) != strings.Contains(acceptedBy, mode) {
				t.Errorf("%s, %q: got %v; it is for %q", mode, url, err, acceptedBy)
			}
		}
	}
}

func TestAnEntryThatIsNoHostIsRefused(t *testing.T) {
	for _, entry := range []string{"http://erp.internal", "erp.internal/hooks", "10.0.0.0/8", "*.internal", "a b", "a;b", "erp:http", "me@erp"} {
		if err := new(Host).UnmarshalText([]byte(entry)); err == nil || !strings.Contains(err.Error(), entry) {
			t.Errorf("%q: got %v, want an error that quotes it", entry, err)
		}
	}
}
