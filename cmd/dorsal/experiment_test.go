package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"dorsal/internal/base/fileio"
)

// experimentOf returns the command line of three small runs.
func experimentOf(folder, generations string, more ...string) []string {
	const command = "dorsal experiment popout --holdout 0.5 --recipe paper --size 160 --runs 3 --generations"
	return slices.Concat(strings.Fields(command), []string{generations, "-o", folder}, more)
}

func mustRun(t *testing.T, words ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", words, err, out)
	}
	return string(out)
}

func mustRead(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func await(t *testing.T, what string, pause time.Duration, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func awaitSecondRun(t *testing.T, folder string) {
	t.Helper()
	checkpoint := filepath.Join(folder, "runs/paper/002/checkpoint.json")
	await(t, "the checkpoint of run 2", time.Millisecond, func() bool { return fileio.Exists(checkpoint) })
}

func expectSameStudy(t *testing.T, got, want string) {
	t.Helper()
	const files = `generations.csv photos.csv usage.csv comparisons.csv
		runs/paper/001/winner.dorsal runs/paper/002/winner.dorsal runs/paper/003/winner.dorsal`
	for _, file := range strings.Fields(files) {
		if mustRead(t, got, file) != mustRead(t, want, file) {
			t.Errorf("%s differs from that of an unbroken experiment", file)
		}
	}
}

func TestKilledExperimentEndsLikeAnUnbrokenOne(t *testing.T) {
	t.Parallel()
	const generations = "60"
	unbroken, broken := t.TempDir(), t.TempDir()
	mustRun(t, experimentOf(unbroken, generations)...)

	words := experimentOf(broken, generations)
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	awaitSecondRun(t, broken)
	if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
		t.Fatalf("the experiment was not killed: %v", err)
	}
	out := mustRun(t, words...)
	if !strings.Contains(out, "run 2 of paper resumes") || strings.Contains(out, "run 1 of paper") {
		t.Errorf("it did not go on from where it was killed:\n%s", out)
	}
	expectSameStudy(t, broken, unbroken)
}

// needSlurm keeps tests off any cluster but the throwaway one.
func needSlurm(t *testing.T) {
	if _, err := exec.LookPath("sbatch"); err != nil {
		t.Skip("there is no sbatch; .ci/slurm installs Slurm, and runs this test beside a cluster")
	}
	if os.Getenv("DORSAL_TEST_SLURM") == "" {
		t.Skip("this test submits jobs, so it runs only under .ci/slurm")
	}
}

func awaitEmptyQueue(t *testing.T) {
	t.Helper()
	await(t, "the jobs to end", time.Second/4, func() bool { return mustRun(t, "squeue", "--noheader") == "" })
}

// submitRuns returns the number of the job array.
func submitRuns(t *testing.T, words []string) string {
	t.Helper()
	_, job, _ := strings.Cut(mustRun(t, words...), "job ")
	return strings.Fields(job)[0]
}

func TestSlurmResumesARequeuedTask(t *testing.T) {
	needSlurm(t)
	const generations = "300" // long enough to be caught at work
	unbroken, folder := t.TempDir(), filepath.Join(t.TempDir(), `it's a "$HOME"`+" `id`")
	mustRun(t, experimentOf(unbroken, generations)...)

	array := submitRuns(t, experimentOf(folder, generations, "--slurm", `--sbatch=--time=10 --comment="two words"`))
	if comments := mustRun(t, "squeue", "--noheader", "--format=%k"); !strings.Contains(comments, "two words") {
		t.Errorf("the options did not reach sbatch: the comments are %q", comments)
	}
	awaitSecondRun(t, folder)
	mustRun(t, "scontrol", "requeue", array+"_2")
	awaitEmptyQueue(t)

	if log := mustRead(t, folder, "logs/run-2.log"); !strings.Contains(log, "run 2 of paper resumes") {
		t.Errorf("the task did not resume from its checkpoint:\n%s", log)
	}
	expectSameStudy(t, folder, unbroken)
}

func TestSlurmReportNamesAFailedRun(t *testing.T) {
	needSlurm(t)
	folder := filepath.Join(t.TempDir(), `100%j\%a`) // which Slurm reads as a pattern
	if err := os.Mkdir(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	words := experimentOf(folder, "2")
	mustRun(t, append(words, "--prepare")...)
	checkpoint := filepath.Join(folder, "runs/paper/002/checkpoint.json")
	if err := os.MkdirAll(checkpoint, 0o777); err != nil {
		t.Fatal(err)
	}
	submitRuns(t, append(words, "--slurm"))
	awaitEmptyQueue(t)
	for _, want := range []string{"2 runs of", "run 2 of paper failed", "logs/run-2.log"} {
		if !strings.Contains(mustRead(t, folder, "report.html"), want) {
			t.Errorf("the report does not say %q", want)
		}
	}
}
