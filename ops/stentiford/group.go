package stentiford

const (
	// lanes is the number of pixels in a group.
	lanes = 64
	// maxRun is the most trials that a runner takes at once, so that it may count in bytes.
	maxRun = 255
	// overread is how many pixels a runner may read beyond a window's right side.
	overread = 3
)

// A group is pixels that go through the trials together, one to a lane.
type group struct {
	number  int // within its block
	patch   window
	corners [lanes]int32 // where each pixel's window starts in the patch
	centres [lanes]colour
	matches *[lanes]uint32
}

// A method is a way to run trials. All give the same counts.
type method interface {
	// records returns what its runners need of b besides b's other fields.
	records(b *batch) []byte
	newRunner() runner
}

// A runner runs trials for one worker, and keeps the forks of a block's groups from batch to batch.
type runner interface {
	reserve(groups int)
	// load comes before the other two, whenever the group changes.
	load(g *group)
	// start gives every pixel the fork.
	start(g *group, fork []offset)
	// run counts each pixel's matches in the listed trials of b, and changes its fork after each.
	run(g *group, b *batch, trials []uint16)
}
