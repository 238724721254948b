package repl

import (
	"context"
	"fmt"

	"dorsal/lang"
)

// A stop of the tour says something, and leaves an entry at the prompt.
type stop struct{ says, entry string }

func stops() []stop {
	return []stop{
		{"Each step waits at the prompt: change it if you like, and press Enter. Ctrl-C leaves the tour. " +
			`This generated scene holds one red can. For a photo of your own, write (use "photo.jpg").`,
			"(use (sample 1))"},
		{"An image has bands, such as I_r for red and I_m for magenta. Each is a map of numbers.", "I_m"},
		{"A function comes first, inside its brackets. D_x is the slope along x and G2 a blur. " +
			"A map with both signs is drawn in two colours.", "(G2 (D_x I_m))"},
		{"_ is the last value, and numbers combine with maps.", "(> (abs _) 0.02)"},
		{"defn makes a function. The can is red, with slanted stripes, and this finds those.",
			"(defn stripes (m) (sq (D_xy (G2 m))))"},
		{"def names a value.", "(def striped (stripes (* I_m I_y)))"},
		{"attend shows where a map draws attention, in order.", "(attend striped :n 3)"},
		{"A program does the same for any image. The paper's are built in; " +
			"this one was evolved to find a red can. Each EVO, or evolved visual operator, makes a map of the image. " +
			"The EFI, or evolved feature integration, joins them.",
			"ADS_C14"},
		{"In the paper's photos, colour alone gives the can away. " +
			"So it does on these shelves, where only the can is red, and the first look finds it.",
			"(attend ADS_C14 (sample 1 :reds one) :n 1)"},
		{"On the usual shelves it looks elsewhere first. explain draws its steps, and shows why: " +
			"it knows only magenta, and other red things have more of that than a can with white stripes.",
			"(explain ADS_C14)"},
		{`So a program must suit its photos, and evolve breeds one from labelled ones: ` +
			`(dataset "folder") reads yours. This run is very short.`,
			"(def best (evolve (scenes 6) :generations 3))"},
		{`score tries programs on scenes that they have not seen. ` +
			`From here: (save best "best.dorsal") keeps yours, and help lists everything.`,
			"(score (list best ADS_C14) (scenes 6 :seed 101))"},
	}
}

func (r *repl) beginTour(context.Context, []*lang.Node) error {
	r.tour = stops()
	return nil
}

// nextStop tells of the tour's next stop and returns its entry, or "" if no tour is under way.
func (r *repl) nextStop() string {
	if len(r.tour) == 0 {
		return ""
	}
	next := r.tour[0]
	all := len(stops())
	r.tour = r.tour[1:]
	r.say("", r.table("", []row{{r.styled(strong, fmt.Sprintf("%d/%d", all-len(r.tour), all)), next.says}}))
	return next.entry
}
