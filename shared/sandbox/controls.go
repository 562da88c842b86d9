package sandbox

import (
	"context"
	"net/http"
	"time"

	"lunas/shared/app"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/sandbox/sim"
)

// controls are the routes that belong to no one upstream.
type controls struct {
	*Sandbox
	app *app.App
}

func (c controls) routes() []httpapi.Route {
	return []httpapi.Route{
		httpapi.NewRoute(control("clock", http.MethodPost, "/clock", "Move the clock forward"), c.advanceClock),
		httpapi.NewRoute(control("tick", http.MethodPost, "/tick", "Run the schedules and all work that is due"), c.tick),
		httpapi.NewRoute(control("faults", http.MethodPost, "/faults", "Make an upstream misbehave"), c.setFault),
		httpapi.NewRoute(control("list-faults", http.MethodGet, "/faults", "List the faults in force"), c.listFaults),
		httpapi.NewRoute(control("calls", http.MethodGet, "/calls", "Count the calls made so far"), c.countCalls),
	}
}

// Moment is the sandbox's time.
type Moment struct {
	Now time.Time `json:"now"`
}

// ClockAdvance moves the clock.
type ClockAdvance struct {
	AdvanceSeconds int `json:"advanceSeconds" minimum:"0" maximum:"315360000"`
}

func (c controls) advanceClock(ctx context.Context, in *struct{ Body ClockAdvance }) (*httpapi.Reply[Moment], error) {
	err := c.Clock.Advance(ctx, clock.Seconds(in.Body.AdvanceSeconds))
	return httpapi.OK(Moment{c.Clock.Now()}), err
}

func (c controls) tick(ctx context.Context, _ *struct{}) (*httpapi.Reply[Moment], error) {
	err := c.Tick(ctx, c.app)
	return httpapi.OK(Moment{c.Clock.Now()}), err
}

// FaultSetting holds until the next for its target.
type FaultSetting struct {
	Target  string    `json:"target" enum:"feed,as400,numbers,acquirer"`
	Fault   sim.Fault `json:"fault" enum:"none,down,forbidden,garbage,unauthorized,drop-reply,slow,sold-out"`
	DelayMs int       `json:"delayMs,omitempty" minimum:"0" maximum:"600000" doc:"For slow."`
	ScopeID string    `json:"scopeId,omitempty" maxLength:"64" doc:"For the target feed: the one store whose feed has the fault."`
}

func (c controls) setFault(ctx context.Context, in *struct{ Body FaultSetting }) (*httpapi.Reply[FaultSetting], error) {
	setting := in.Body
	if setting.Fault == sim.SoldOut && setting.Target != "numbers" {
		return nil, reject.Field("fault", "fault_not_for_target", "only the target numbers can be sold out")
	}
	faults, err := c.faultsFor(ctx, setting)
	if err != nil {
		return nil, err
	}
	profileMended := setting.Target == "as400" && faults.Is(sim.Unauthorized) && setting.Fault != sim.Unauthorized
	err = faults.Set(ctx, setting.Fault, time.Duration(setting.DelayMs)*time.Millisecond)
	if err == nil && profileMended {
		err = c.app.Points.Host.ForgetRejections(ctx) // as an admin would
	}
	if err == nil && setting.Target == "numbers" && setting.Fault == sim.None {
		err = c.app.Orders.LiftStops(ctx)
	}
	return httpapi.OK(setting), err
}

func (c controls) faultsFor(ctx context.Context, setting FaultSetting) (*sim.Faults, error) {
	if setting.ScopeID == "" {
		return c.faults[setting.Target], nil
	}
	if setting.Target != "feed" {
		return nil, reject.Field("scopeId", "fault_has_no_scope", "only the target feed can be broken for one store")
	}
	_, store, err := polledStore(ctx, c.app.Scopes, setting.ScopeID)
	if err != nil {
		return nil, err
	}
	return c.Feeds.FaultsOf(ctx, store)
}

// listFaults lists every target, and then the stores that have a fault of their own.
func (c controls) listFaults(ctx context.Context, _ *struct{}) (*httpapi.Reply[httpapi.Page[FaultSetting]], error) {
	inForce := func(faults *sim.Faults, target, scopeID string) FaultSetting {
		fault, delay := faults.InForce()
		return FaultSetting{Target: target, Fault: fault, DelayMs: int(delay.Milliseconds()), ScopeID: scopeID}
	}
	page := httpapi.PageOf(faultTargets, func(target string) FaultSetting { return inForce(c.faults[target], target, "") })
	withFeeds, err := scopesWithFeeds(ctx, c.app.Scopes)
	if err != nil {
		return nil, err
	}
	for _, scope := range withFeeds {
		faults, err := c.Feeds.FaultsOf(ctx, storeOf(c.app.Scopes, scope))
		if err != nil {
			return nil, err
		}
		if !faults.Is(sim.None) {
			page.Items = append(page.Items, inForce(faults, "feed", scope.ID))
		}
	}
	return httpapi.OK(page), nil
}

// Calls counts the calls that Lunas has made since it started.
type Calls struct {
	Feed     int64 `json:"feed"`
	AS400    int64 `json:"as400"`
	Numbers  int64 `json:"numbers"`
	Acquirer int64 `json:"acquirer"`
	Table    int64 `json:"table"`
	Queue    int64 `json:"queue" doc:"Sends."`
}

// Calls counts a's calls.
func (s *Sandbox) Calls(a *app.App) Calls {
	return Calls{
		Feed: s.faults["feed"].Calls(), AS400: s.faults["as400"].Calls(), Numbers: s.faults["numbers"].Calls(),
		Acquirer: s.faults["acquirer"].Calls(), Table: a.Table.Calls(), Queue: a.Queues.Calls(),
	}
}

func (c controls) countCalls(context.Context, *struct{}) (*httpapi.Reply[Calls], error) {
	return httpapi.OK(c.Calls(c.app)), nil
}
