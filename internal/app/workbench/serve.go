package workbench

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"dorsal/internal/base/fileio"
	"dorsal/internal/data/sample"
	"dorsal/ops/imagefile"
)

// A Server is a workbench's place on this machine's loopback interface, which no other machine can reach.
type Server struct {
	listener net.Listener
	guard    *Guard
}

// Listen takes a port, or any that is free if it is 0.
func Listen(w *Workbench, port int) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if inner, ok := errors.AsType[*os.SyscallError](err); ok {
		err = inner.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on port %d: %w; give another --port, or none", port, err)
	}
	return &Server{listener, NewGuard(w.Handler())}, nil
}

// Address returns the page's, with its token.
func (s *Server) Address() string { return s.origin() + s.guard.Path() }

// Ticket returns an address that leads to the page once.
func (s *Server) Ticket() string { return s.origin() + s.guard.Ticket() }

func (s *Server) origin() string { return "http://" + s.listener.Addr().String() }

// Serve answers requests until the context ends. It then lets a label that is being saved reach the disk.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler:           s.guard,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
	}
	failure := make(chan error, 1)
	go func() { failure <- server.Serve(s.listener) }()
	select {
	case err := <-failure:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// GenerateFolder returns a new folder of generated photos, among the system's temporary files.
func GenerateFolder() (string, error) {
	const photos = 8
	parent, err := os.MkdirTemp("", "dorsal-")
	if err != nil {
		return "", err
	}
	folder := filepath.Join(parent, "blood-smears")
	err = fileio.MakeFolder(folder)
	for seed := uint64(1); seed <= photos && err == nil; seed++ {
		err = imagefile.Write(filepath.Join(folder, fmt.Sprintf("smear-%d.png", seed)), sample.Smear(seed).Paint())
	}
	return folder, err
}
