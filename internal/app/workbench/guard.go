package workbench

import (
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
)

// maxRequest bounds a request's body, in bytes.
const maxRequest = 4 << 20

// The page loads nothing from elsewhere, runs no script but its own files, and cannot be framed.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// A Guard admits only those who know its token. That is the first part of every path, and not a cookie,
// which a browser would also send to the other servers of this machine.
type Guard struct {
	next   http.Handler
	token  string
	ticket atomic.Pointer[string]
}

// NewGuard returns the guard of a handler, with a new random token.
func NewGuard(next http.Handler) *Guard { return &Guard{next: next, token: rand.Text()} }

// Path returns that of the page.
func (g *Guard) Path() string { return "/" + g.token + "/" }

// Ticket returns a path that leads to the page once. It is for a browser's command line, which other users can see.
func (g *Guard) Ticket() string {
	ticket := rand.Text()
	g.ticket.Store(&ticket)
	return "/" + ticket
}

func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	first, _, hasMore := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch origin := r.Header.Get("Origin"); {
	case !isLoopback(r.Host), origin != "" && origin != "http://"+r.Host:
		http.Error(w, "The workbench answers only its own page, on this machine.", http.StatusForbidden)
	case g.redeems(first), isSecret(first, g.token) && !hasMore:
		http.Redirect(w, r, g.Path(), http.StatusSeeOther)
	case !isSecret(first, g.token):
		http.Error(w, "Open the whole address that dorsal workbench printed.", http.StatusForbidden)
	default:
		r.Body = http.MaxBytesReader(w, r.Body, maxRequest)
		http.StripPrefix("/"+g.token, g.next).ServeHTTP(w, r)
	}
}

func (g *Guard) redeems(given string) bool {
	ticket := g.ticket.Load()
	return ticket != nil && isSecret(given, *ticket) && g.ticket.CompareAndSwap(ticket, nil)
}

func isSecret(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// isLoopback refuses a name that a hostile site may have pointed at this machine.
// The port may be any, since ssh can forward one to another.
func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return host == "127.0.0.1" || host == "localhost" || host == "::1"
}
