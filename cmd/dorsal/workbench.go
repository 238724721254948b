package main

import (
	"context"
	"os"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"dorsal/internal/app/workbench"
	"dorsal/internal/data/dataset"
	"dorsal/lang"
)

func (a *app) workbenchCommand() *cobra.Command {
	var config workbench.Config
	var port int
	var noOpen bool
	c := command{
		use: "workbench [FOLDER]", most: 1,
		short: "Paint labels in a browser, and watch a formula appear",
		more: "It prints the page's address, and serves it to this machine until Ctrl-C.\n" +
			"With no folder it opens on generated photos.",
		examples: []string{"dorsal workbench photos", "dorsal workbench photos --port 8800 --no-open"},
	}
	c.params.Int(&port, lang.Option("port", "the port to listen on; any that is free by default").Count(0, 65535))
	c.params.Path(&config.Labels, lang.Option("labels", "which labels to show, if there are several", lang.StringType))
	c.params.Text(&config.Layout, lang.Option("layout", "the format of those labels").OneOf(dataset.Layouts()...))
	cmd := a.command(c, func(ctx context.Context, args []string) (err error) {
		config.Resources = a.Resources
		config.Generated = len(args) == 0
		if config.Generated {
			config.Folder, err = workbench.GenerateFolder()
		} else {
			config.Folder = args[0]
		}
		if err != nil {
			return err
		}
		return a.serveWorkbench(ctx, config, port, !noOpen)
	})
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "do not open a browser")
	return cmd
}

func (a *app) serveWorkbench(ctx context.Context, config workbench.Config, port int, opens bool) error {
	w, err := workbench.Open(ctx, config)
	if err != nil {
		return err
	}
	defer w.Close()
	server, err := workbench.Listen(w, port)
	if err != nil {
		return err
	}
	if err := a.Println(server.Address()); err != nil {
		return err
	}
	a.Note("Serving %s at the address above. Labels are saved there as you paint. Ctrl-C ends it.", config.Folder)
	if opens && !openBrowser(server.Ticket()) {
		a.Note("No browser could be opened here: open the address in one yourself.")
	}
	if err := server.Serve(ctx); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// openBrowser reports whether the desktop could be asked to open an address.
func openBrowser(address string) bool {
	var opener *exec.Cmd
	switch {
	case runtime.GOOS == "darwin":
		opener = exec.Command("open", address)
	case runtime.GOOS == "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	case os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "": // xdg-open would start one for text
		return false
	default:
		opener = exec.Command("xdg-open", address)
	}
	if opener.Start() != nil {
		return false
	}
	go opener.Wait()
	return true
}
