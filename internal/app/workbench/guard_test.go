package workbench

import (
	"net/http"
	"strings"
	"testing"
)

func TestOnlyThePageGetsIn(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	origin, page, ticket := c.server.origin(), c.server.Address(), c.server.Ticket()
	if !strings.HasPrefix(page, "http://127.0.0.1:") || NewGuard(nil).Path() == c.server.guard.Path() {
		t.Errorf("the address is %s", page)
	}
	for _, test := range []struct {
		url, host, origin string
		want              int
	}{
		{url: page, want: http.StatusOK},
		{url: page + "folder", origin: origin, want: http.StatusOK},
		{url: page + "folder", host: "localhost:9000", origin: "http://localhost:9000", want: http.StatusOK},
		{url: strings.TrimSuffix(page, "/"), want: http.StatusSeeOther},
		{url: ticket, want: http.StatusSeeOther},
		{url: ticket, want: http.StatusForbidden},
		{url: origin + "/", want: http.StatusForbidden},
		{url: origin + "/folder", want: http.StatusForbidden},
		{url: origin + "/main.js", want: http.StatusForbidden},
		{url: page[:len(page)-2] + "/folder", want: http.StatusForbidden},
		{url: page + "folder", host: "example.com", want: http.StatusForbidden},
		{url: page + "folder", host: "localhost.example.com:80", want: http.StatusForbidden},
		{url: page + "folder", origin: "http://example.com", want: http.StatusForbidden},
		{url: page + "folder", origin: "http://127.0.0.1:1", want: http.StatusForbidden},
		{url: page + "folder", origin: "null", want: http.StatusForbidden},
		{url: page + "0.png", want: http.StatusNotFound},
	} {
		r := must(http.NewRequest(http.MethodGet, test.url, nil))
		r.Host = test.host
		r.Header.Set("Origin", test.origin)
		if status, _ := send(r); status != test.want {
			t.Errorf("%+v: got %d", test, status)
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	smears(t, 1)
	c := serve(t)
	c.refuses("formulas", map[string]string{"script": strings.Repeat(" ", maxRequest)}, "over 4 MB")
	c.refuses("photos/1/thumbnail", nil, "photo must be a number from 0 to 0")
	c.refuses("photos/0/pixels?x0=0&y0=0&x1=641&y1=9&width=9&height=9&channel=0", nil, "x1 must be")
	c.refuses("photos/0/labels?x0=0&y0=0&x1=9&y1=9&width=99999&height=9", nil, "width must be")
	c.refuses("formulas/7/photos/0/outlines"+whole(smearSize), nil, "no longer kept")
	c.refuses("figures/1/value?x=0&y=0", nil, "no longer kept")
	c.refuses("run/tables/..%2F0.png", nil, "no run has written")
	c.refuses(labelsPath(0), map[string]int{"colour": 1}, "not understood")
	c.refuses(labelsPath(0), edit{Tool: "brush", Radius: 1e9, Points: [][2]float64{{1, 1}}}, "too long")
	c.refuses(labelsPath(0), edit{Tool: "click", Points: [][2]float64{{1e300, 1}}}, "far outside")
	c.refuses(labelsPath(0), edit{Tool: "box"}, "no tool")
	c.refuses(labelsPath(0), box("ghost", 0, 0, 9, 9), "no class")
	c.refuses(labelsPath(0), edit{Tool: "accept-all"}, "no outlines")
}
