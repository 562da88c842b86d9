package figures

import (
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// runs are the invocations of one function's one kind of work.
type runs []*invocation

func (all runs) median(of func(*invocation) float64) float64 {
	var values []float64
	for _, in := range all {
		values = append(values, of(in))
	}
	return median(values)
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func (all runs) own(overHTTP bool) float64 {
	taken := slices.DeleteFunc(slices.Clone(all), func(in *invocation) bool { return in.overHTTP != overHTTP })
	return taken.median(func(in *invocation) float64 { return milliseconds(in.own()) })
}

func (all runs) spent(on activity) float64 {
	return all.median(func(in *invocation) float64 { return milliseconds(in.spent(on)) })
}

// usage is the median calls, read units and write units.
func (all runs) usage() [3]float64 {
	return [3]float64{
		all.median((*invocation).calls),
		all.median(func(in *invocation) float64 { return in.readUnits }),
		all.median(func(in *invocation) float64 { return in.writeUnits }),
	}
}

// grewTo allows a tenth and one more, since the items in a page differ in size.
func (all runs) grewTo(later runs) bool {
	for i, was := range all.usage() {
		if later.usage()[i] > 1.1*was+1 {
			return true
		}
	}
	return false
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// measure begins a new day and takes the tour, by turns as Lambda events and over HTTP.
func (m *merchant) measure() map[string]runs {
	const tours = 22
	m.skip(24*time.Hour - m.now().Sub(m.now().Truncate(24*time.Hour)))
	measured := map[string]runs{}
	m.observe = func(in *invocation) {
		name := strings.TrimSpace(in.function + " " + in.variant)
		measured[name] = append(measured[name], in)
	}
	for i := range tours {
		m.overHTTP = i%2 == 1
		m.tour()
	}
	m.observe, m.overHTTP = func(*invocation) {}, false
	return measured
}

// BenchmarkEveryFunction takes the medians of every function on a new table and on one with 100,000 items. It prints
// those that miss a target, or with -v all. Growth is judged from 30,000 items, by when the lists' pages are full.
func BenchmarkEveryFunction(b *testing.B) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewJSONHandler(io.Discard, nil))) // writing the log is part of the work
	m := newMerchant(b)
	young := m.measure()
	m.trade(30_000)
	full := m.measure()
	m.trade(100_000)
	old := m.measure()

	sheet := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(sheet, "\n\tnew table\t\t\t100,000 items\t\t\t\t\t\t30,000 items\t")
	fmt.Fprintln(sheet, "function\town ms\tby HTTP\tcalls/read/write\town ms\tby HTTP\tstorage\tupstream\twriter\tcalls/read/write\tcalls/read/write\t")
	var (
		asEvents, overHTTP []float64
		slow, growing      float64
	)
	for _, name := range slices.Sorted(maps.Keys(old)) {
		var misses []string
		if _, isRoute := m.routes[old[name][0].function]; isRoute {
			asEvents, overHTTP = append(asEvents, old[name].own(false)), append(overHTTP, old[name].own(true))
			if max(old[name].own(false), old[name].own(true)) > 1 {
				slow, misses = slow+1, append(misses, "over 1 ms")
			}
		}
		if name != "verify-wallet" && full[name].grewTo(old[name]) { // it reads every entry, a page at a time
			growing, misses = growing+1, append(misses, "grows")
		}
		if len(misses) == 0 && !testing.Verbose() {
			continue
		}
		fmt.Fprintf(sheet, "%s\t%.2f\t%.2f\t%v\t%.2f\t%.2f\t%.2f\t%.2f\t%.2f\t%v\t%v\t%s\n", name,
			young[name].own(false), young[name].own(true), young[name].usage(), old[name].own(false), old[name].own(true),
			old[name].spent(inStorage), old[name].spent(atUpstream), old[name].spent(awaitingWriter),
			old[name].usage(), full[name].usage(), strings.Join(misses, ", "))
	}
	must(b, sheet.Flush())
	b.ReportMetric(float64(len(asEvents)), "kinds-of-request")
	b.ReportMetric(median(asEvents), "median-own-ms/event")
	b.ReportMetric(median(overHTTP), "median-own-ms/http")
	b.ReportMetric(slow, "over-1-ms")
	b.ReportMetric(growing, "growing")
}
