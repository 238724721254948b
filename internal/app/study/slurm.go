package study

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"dorsal/internal/base/fileio"
	"dorsal/internal/base/lists"
)

const (
	logFolder  = "logs"
	taskNumber = `"$SLURM_ARRAY_TASK_ID"`
)

func slurmLog(run string) string { return logFolder + "/run-" + run + ".log" }

// Slurm says how to hand a study to a cluster whose nodes see the same files.
type Slurm struct {
	Program string   // the path of dorsal
	Memory  int64    // each task's budget, in bytes
	Options []string // for sbatch; each becomes an #SBATCH line, but --array=%N limits the tasks that run at once
}

// A Submission is the scripts for some tasks and the report.
type Submission struct {
	Runs   string // of the job array, with a task for each run number; "" if there is nothing to run
	Report string

	folder string
}

// Plan returns the scripts that carry out the tasks of a study, and then write its report.
func (c Slurm) Plan(s *Study, tasks []Task) (sub Submission, err error) {
	if err := c.Check(); err != nil {
		return sub, err
	}
	if sub.folder, err = filepath.Abs(s.Folder); err != nil {
		return sub, err
	}
	sub.Report = c.script(sub.folder, "report", "", logFolder+"/report.log")
	if len(tasks) > 0 {
		numbers := lists.Map(tasks, func(t Task) int { return t.Number })
		slices.Sort(numbers)
		_, limit := c.splitOptions()
		array := "--array=" + ranges(slices.Compact(numbers)) + limit
		sub.Runs = c.script(sub.folder, "worker", " "+taskNumber, slurmLog("%a"), array)
	}
	return sub, nil
}

var (
	// temporaryBinary matches where "go run" builds a program, and where Go's build cache keeps one.
	temporaryBinary = regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{2}/[0-9a-f]{64}-d)/[^/]+$`)
	reservedOption  = regexp.MustCompile(`(^|\s)(-[aD]|--(array|chdir|wrap)\b)`)
	// arrayLimit matches an array of no tasks, with only the most that may run at once.
	arrayLimit = regexp.MustCompile(`(?:^| +)(?:-a *|--array(?:=| +))(%[1-9]\d*)( |$)`)
	// jobNumber allows for a site's wrapper that prints more, and for a federation's ";cluster".
	jobNumber = regexp.MustCompile(`(?m)^(\d+)(;.*)?$`)
)

// splitOptions returns the options that go to sbatch as they are, and the array's limit, such as "%4", if any.
func (c Slurm) splitOptions() (options []string, limit string) {
	for _, option := range c.Options {
		if found := arrayLimit.FindStringSubmatch(option); found != nil {
			limit = found[1]
			option = strings.Trim(arrayLimit.ReplaceAllString(option, "$2"), " ")
			if option == "" {
				continue
			}
		}
		options = append(options, option)
	}
	return options, limit
}

// Check reports a program that may be gone when the jobs start, or an option that cannot be passed on.
func (c Slurm) Check() error {
	if temporaryBinary.MatchString(filepath.ToSlash(c.Program)) {
		return fmt.Errorf("this dorsal is a temporary file of \"go run\", which may be gone when the jobs start: %s; "+
			"run \"go build ./cmd/dorsal\", put the program where the nodes see it, and submit with that", c.Program)
	}
	options, _ := c.splitOptions()
	for _, option := range options {
		switch {
		case !strings.HasPrefix(option, "-") || strings.ContainsFunc(option, unicode.IsControl):
			return fmt.Errorf("an option for sbatch is one line that begins with -, such as --partition=short, not %q",
				option)
		case reservedOption.MatchString(option):
			return fmt.Errorf("%q cannot be passed to sbatch: dorsal sets the array, the folder and the command; "+
				"to have at most 4 tasks run at once, pass --array=%%4", option)
		}
	}
	return nil
}

// script returns a job that runs a command of dorsal on the folder, in which it starts.
func (c Slurm) script(folder, command, arguments, log string, options ...string) string {
	redirection := ""
	// Slurm would take these for part of the log's pattern, and fail to open it.
	if strings.ContainsAny(folder, `%\`) {
		redirection = " >>" + strings.Replace(log, "%a", taskNumber, 1) + " 2>&1"
		log = "/dev/null"
	}
	common := []string{"--job-name=dorsal-" + command, "--output=" + log, "--open-mode=append", "--requeue"}
	passed, _ := c.splitOptions()
	var script strings.Builder
	script.WriteString("#!/bin/sh\n")
	for _, option := range slices.Concat(common, options, passed) {
		fmt.Fprintf(&script, "#SBATCH %s\n", option)
	}
	fmt.Fprintf(&script, "exec %s %s %s%s", quote(c.Program), command, quote(folder), arguments)
	fmt.Fprintf(&script, " --workers \"${SLURM_CPUS_ON_NODE:-1}\" --memory %dMB%s\n", c.Memory>>20, redirection)
	return script.String()
}

// quote returns s as one word of a shell.
func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// Submit hands the scripts to sbatch, and returns the numbers of the jobs. The report
// waits for the array to end in any way, so that it can name the runs that failed.
func (sub Submission) Submit(ctx context.Context) (runs, report string, err error) {
	if err := fileio.MakeFolder(filepath.Join(sub.folder, logFolder)); err != nil {
		return "", "", err
	}
	var after []string
	if sub.Runs != "" {
		if runs, err = sub.sbatch(ctx, sub.Runs); err != nil {
			return "", "", err
		}
		after = []string{"--dependency=afterany:" + runs}
	}
	report, err = sub.sbatch(ctx, sub.Report, after...)
	if err != nil && runs != "" {
		err = fmt.Errorf("the runs are job %s, but the report was not submitted: %w", runs, err)
	}
	return runs, report, err
}

func (sub Submission) sbatch(ctx context.Context, script string, options ...string) (job string, err error) {
	cmd := exec.CommandContext(ctx, "sbatch", append(options, "--parsable", "--chdir="+sub.folder)...)
	var stderr bytes.Buffer
	cmd.Stdin = strings.NewReader(script)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	found := jobNumber.FindSubmatch(stdout)
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("there is no sbatch on the PATH: submit from a node of the Slurm cluster")
	case err != nil:
		return "", fmt.Errorf("sbatch failed (%w): %s", err, bytes.TrimSpace(stderr.Bytes()))
	case found == nil:
		return "", fmt.Errorf("sbatch gave no job number: %s", bytes.TrimSpace(append(stdout, stderr.Bytes()...)))
	}
	return string(found[1]), nil
}
