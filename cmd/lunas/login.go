package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"lunas/shared/feeds/gopay"
	"lunas/shared/platform/httpapi"
	"lunas/shared/scopes"
)

type loginCommand struct {
	GoPay gopayLoginCommand `cmd:"" name:"gopay" help:"Sign in with the phone number and the code that GoPay texts to it."`
}

type gopayLoginCommand struct {
	remote
	Phone string `placeholder:"NUMBER" help:"The number that signs in to GoPay Merchant. Asked for if left out."`
}

func (gopayLoginCommand) Help() string {
	return `It registers the merchant's store, or renews its credentials. It needs an admin key.

Example:

	lunas login gopay --phone 0812-0000-1111`
}

func (c gopayLoginCommand) Run(ctx context.Context) (err error) {
	d := dialogue{remote: c.remote, answers: bufio.NewScanner(os.Stdin)}
	if c.Phone == "" {
		c.Phone, err = d.ask(ctx, "Phone number")
		if err != nil {
			return err
		}
	}
	body, _ := json.Marshal(gopay.GoPayPhone{Phone: c.Phone})
	login, err := call[gopay.GoPayLogin](ctx, c.remote, http.MethodPost, "/api/logins/gopay", body)
	if err != nil {
		return err
	}
	d.request.LoginID = login.LoginID
	d.request.OTP, err = d.ask(ctx, askOTP)
	if err != nil {
		return err
	}
	for {
		scope, err := d.verify(ctx)
		if err != nil {
			return err
		}
		report(scope)
		if d.request.OutletID == "" {
			return nil
		}
		d.request.StaticQRIS = ""
		d.request.OutletID, err = d.ask(ctx, "Another outlet's id, or Enter to finish")
		if errors.Is(err, errNoAnswer) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func report(scope scopes.ScopeView) {
	fmt.Printf("Signed in. %q (merchant %s) is the scope %s.\n", scope.Name, scope.MerchantID, scope.ID)
	if scope.Provider == scopes.Push {
		fmt.Println("It is still on push. To read its feed again, set its provider to gopay.")
	} else if scope.Feed.Error != nil {
		fmt.Printf("Its feed is %s: %s\n", scope.Feed.State, *scope.Feed.Error)
	}
}

const askOTP = "Code in the SMS"

var errNoAnswer = errors.New("no answer was given, so the sign-in was not finished")

// dialogue fills in the second step's request. Questions go to standard error, and results to standard output.
type dialogue struct {
	remote
	answers *bufio.Scanner
	request gopay.GoPayCode
}

// verify sends the request until it is taken, asking for whatever a refusal says is wrong.
func (d *dialogue) verify(ctx context.Context) (scopes.ScopeView, error) {
	for {
		body, _ := json.Marshal(d.request)
		scope, err := call[scopes.ScopeView](ctx, d.remote, http.MethodPost, "/api/logins/gopay/verify", body)
		refusal, refused := errors.AsType[*httpapi.Error](err)
		if !refused {
			return scope, err
		}
		fmt.Fprintln(os.Stderr, refusal.Message)
		switch {
		case refusal.Code == "OUTLET_NEEDED":
			d.request.OutletID, err = d.ask(ctx, "Outlet's id")
		case refusal.Code == "QRIS_NEEDED" || (refusal.Code == "QRIS_INVALID" && d.request.StaticQRIS != ""):
			d.request.StaticQRIS, err = d.askQRIS(ctx)
		case refusal.Code == "INVALID" || refusal.Code == "UNAVAILABLE":
			d.request.OTP, err = d.ask(ctx, askOTP)
		default:
			err = exitFailed
		}
		if err != nil {
			return scope, err
		}
	}
}

func (d *dialogue) askQRIS(ctx context.Context) (string, error) {
	for {
		answer, err := d.ask(ctx, "The QRIS's text, or a picture's file")
		if err != nil {
			return "", err
		}
		payload, err := payloadOf(answer)
		if err == nil {
			return payload, nil
		}
		fmt.Fprintln(os.Stderr, err)
	}
}

// ask returns the next line. An interrupt does not wait for it.
func (d *dialogue) ask(ctx context.Context, question string) (string, error) {
	fmt.Fprintf(os.Stderr, "%s: ", question)
	typed := make(chan string, 1)
	go func() {
		d.answers.Scan()
		typed <- strings.TrimSpace(d.answers.Text())
	}()
	select {
	case answer := <-typed:
		if answer != "" {
			return answer, nil
		}
	case <-ctx.Done():
		fmt.Fprintln(os.Stderr)
	}
	return "", errNoAnswer
}
