package sandbox

import (
	"context"
	"errors"
	"net/http"
	"time"

	"lunas/shared/app"
	"lunas/shared/platform/clock"
	"lunas/shared/platform/httpapi"
	"lunas/shared/platform/reject"
	"lunas/shared/points/as400"
	"lunas/shared/points/cp"
	"lunas/shared/points/deductions"
	"lunas/shared/points/link"
	"lunas/shared/sandbox/hostsim"
)

// DemoMember is the id of the member that the sandbox starts with.
const DemoMember = "SH-100238"

func (s *Sandbox) startHost() part {
	s.Host = hostsim.New(s.books, s.Clock.Now, s.faults["as400"])
	address := s.serve(s.Host.Services())
	h := hostDesk{s.Host}
	return part{
		configure: func(config *app.Config) {
			config.AS400 = as400.Config{URL: address + hostsim.Root, User: "LUNAS", Password: "sandbox"}
		},
		seed: h.seedDemoMember,
		routes: func(*app.App) []httpapi.Route {
			return []httpapi.Route{
				httpapi.NewRoute(control("put-member", http.MethodPut, "/members/{id}", "Add or change a member on the AS/400"), h.putMember),
				httpapi.NewRoute(control("get-member", http.MethodGet, "/members/{id}", "Read a member on the AS/400"), h.getMember),
				httpapi.NewRoute(control("journal", http.MethodPost, "/journal", "Move points on the AS/400 itself"), h.move),
				httpapi.NewRoute(control("lose", http.MethodDelete, "/journal/{ref}", "Make the AS/400 lose a till's deduction"), h.lose),
				httpapi.NewRoute(control("host-clock", http.MethodPut, "/as400/clock", "Set the AS/400's zone, or put its clock wrong"), h.setClock),
				httpapi.NewRoute(control("lock-member", http.MethodPost, "/members/{id}/lock", "Hold a member's record lock on the AS/400"), h.lockRecord),
			}
		},
	}
}

// hostDesk is the routes through which the AS/400's own staff change it.
type hostDesk struct{ host *hostsim.Host }

func (h hostDesk) seedDemoMember(ctx context.Context, _ *app.App) error {
	_, err := h.host.Member(ctx, DemoMember)
	if errors.Is(err, hostsim.NoMember) {
		return h.host.SetMember(ctx, hostsim.Member{ID: DemoMember, Name: "Lianawati Tanuwijaya", Tier: "DIAMOND", Hundredths: 128_50})
	}
	return err
}

// HostMember is a member as the AS/400 holds them.
type HostMember struct {
	Name      string    `json:"name"`
	Tier      string    `json:"tier"`
	CPBalance cp.Amount `json:"cpBalance"`
}

// HostMemberChange replaces a member.
type HostMemberChange struct {
	Name      string     `json:"name" maxLength:"60"`
	Tier      string     `json:"tier" maxLength:"20"`
	CPBalance cp.Literal `json:"cpBalance"`
}

type putMemberInput struct {
	httpapi.ByID
	Body HostMemberChange
}

func (h hostDesk) putMember(ctx context.Context, in *putMemberInput) (*httpapi.Reply[HostMember], error) {
	id, err := link.MemberID(in.ID)
	if err != nil {
		return nil, err
	}
	balance, err := cp.Parse(string(in.Body.CPBalance))
	if err == nil && balance < 0 {
		err = errors.New("must not be negative")
	}
	if err != nil {
		return nil, reject.Field("cpBalance", "points_malformed", "{cause}", err)
	}
	if err := h.host.SetMember(ctx, hostsim.Member{ID: id, Name: in.Body.Name, Tier: in.Body.Tier, Hundredths: int64(balance)}); err != nil {
		return nil, err
	}
	return h.getMember(ctx, &in.ByID)
}

func (h hostDesk) getMember(ctx context.Context, in *httpapi.ByID) (*httpapi.Reply[HostMember], error) {
	id, err := link.MemberID(in.ID)
	if err != nil {
		return nil, err
	}
	member, err := h.host.Member(ctx, id)
	if errors.Is(err, hostsim.NoMember) {
		err = reject.Missing("member", id)
	}
	return httpapi.OK(HostMember{member.Name, member.Tier, cp.Amount(member.Hundredths)}), err
}

// HostMovement is points earned, or taken, on the AS/400 itself.
type HostMovement struct {
	MemberID string     `json:"memberId" maxLength:"64"`
	CP       cp.Literal `json:"cp" doc:"Negative to take points."`
}

func (h hostDesk) move(ctx context.Context, in *struct{ Body HostMovement }) (*httpapi.Reply[HostMember], error) {
	id, err := link.MemberID(in.Body.MemberID)
	if err != nil {
		return nil, err
	}
	amount, err := cp.Parse(string(in.Body.CP))
	if err != nil {
		return nil, reject.Field("cp", "points_malformed", "{cause}", err)
	}
	movement := hostsim.Movement{Type: "EARN", MemberID: id, Hundredths: int64(amount)}
	if amount < 0 {
		movement.Type = "ADJUST"
	}
	switch err := h.host.Record(ctx, movement); {
	case errors.Is(err, hostsim.Insufficient), errors.Is(err, hostsim.Invalid):
		return nil, reject.Field("cp", "balance_out_of_range", "the balance must stay between 0 and {max}", cp.Max)
	case err != nil && !errors.Is(err, hostsim.NoMember):
		return nil, err
	}
	return h.getMember(ctx, &httpapi.ByID{ID: id})
}

type loseInput struct {
	Ref string `path:"ref"`
}

func (h hostDesk) lose(ctx context.Context, in *loseInput) (*struct{}, error) {
	err := h.host.Lose(ctx, deductions.HostRef(in.Ref))
	if errors.Is(err, hostsim.NoOriginal) {
		err = reject.Missing("deduction on the AS/400 with the ref", in.Ref)
	}
	return nil, err
}

// HostClock is how the AS/400 tells the time, until the sandbox stops.
type HostClock struct {
	Zone         string `json:"zone,omitempty" maxLength:"64" example:"UTC" doc:"Asia/Jakarta by default."`
	AheadSeconds int    `json:"aheadSeconds,omitempty" minimum:"-31536000" maximum:"31536000"`
	Hidden       bool   `json:"hidden,omitempty" doc:"Leaves NOW out of the journal service's reply."`
}

func (h hostDesk) setClock(_ context.Context, in *struct{ Body HostClock }) (*httpapi.Reply[HostClock], error) {
	set := hostsim.Clock{Ahead: clock.Seconds(in.Body.AheadSeconds), Hidden: in.Body.Hidden}
	if in.Body.Zone != "" {
		var err error
		set.Zone, err = time.LoadLocation(in.Body.Zone)
		if err != nil {
			return nil, reject.Field("zone", "unknown_zone", `"{zone}" is not the name of a zone, such as Asia/Makassar`, in.Body.Zone)
		}
	}
	h.host.SetClock(set)
	return httpapi.OK(in.Body), nil
}

// RecordLock is another job on the AS/400 holding a member's record.
type RecordLock struct {
	Seconds int `json:"seconds" minimum:"1" maximum:"600" doc:"Of real time. The member's deductions and reversals wait, and then go on."`
}

type lockInput struct {
	httpapi.ByID
	Body RecordLock
}

func (h hostDesk) lockRecord(_ context.Context, in *lockInput) (*httpapi.Reply[RecordLock], error) {
	id, err := link.MemberID(in.ID)
	if err != nil {
		return nil, err
	}
	time.AfterFunc(clock.Seconds(in.Body.Seconds), h.host.LockRecord(id).Release)
	return httpapi.OK(in.Body), nil
}
