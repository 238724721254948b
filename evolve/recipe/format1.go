package recipe

import (
	"encoding/json"
	"maps"
	"strings"

	"dorsal/lang"
)

// This file migrates format 1. It describes the first release, so nothing in it may follow today's code.

// format1Defaults are the first release's, by method.
var format1Defaults = map[string]map[string]string{
	"terms": {
		"sets":        "extended",
		"generations": "18",
		"population":  "30",
		"size":        "auto",
		"fitness":     "false-detections",
		"terms":       "12",
		"nodes":       "150",
	},
	"paper": {
		"sets":                 "paper",
		"generations":          "30",
		"population":           "30",
		"size":                 "640",
		"fitness":              "f-measure",
		"selection":            "roulette",
		"chromosome-crossover": "0.4",
		"gene-crossover":       "0.4",
		"chromosome-mutation":  "0.1",
		"gene-mutation":        "0.1",
		"min-depth":            "2",
		"max-depth":            "6",
		"dynamic-depth":        "7",
		"depth-limit":          "9",
	},
}

type format1Checkpoint struct {
	Identity struct {
		// Recipe is the method, and the options that differ from its defaults: "paper :size 160".
		// It never has the generations. The names of the programs to start from come last.
		Recipe      string `json:"recipe"`
		Definitions string `json:"definitions"`
		Seed        uint64 `json:"seed"`
		Data        string `json:"data"`
	} `json:"identity"`
	History []Generation    `json:"history"`
	State   json.RawMessage `json:"state"`
}

func (c format1Checkpoint) migrate() *checkpoint {
	withoutStart, _, _ := strings.Cut(c.Identity.Recipe, " :start (")
	words := strings.Split(withoutStart, " ")
	method := words[0]
	values := map[string]string{}
	maps.Copy(values, format1Defaults[method])
	for i := 1; i+1 < len(words); i += 2 {
		values[strings.TrimPrefix(words[i], ":")] = words[i+1]
	}
	return &checkpoint{
		Recipe:      newStored(method, values, format1Defaults[method]),
		Definitions: c.Identity.Definitions,
		Seed:        c.Identity.Seed,
		Data:        c.Identity.Data,
		History:     c.History,
		State:       c.State,
	}
}

// Format1Settings are a recipe's words and numbers in an experiment's folder of format 1.
type Format1Settings struct {
	Name                string  `json:"Name"`
	Method              string  `json:"Method"`
	Fitness             string  `json:"Fitness"`
	Size                float64 `json:"Size"`
	Generations         float64 `json:"Generations"`
	Population          float64 `json:"Population"`
	ChromosomeCrossover float64 `json:"ChromosomeCrossover"`
	GeneCrossover       float64 `json:"GeneCrossover"`
	ChromosomeMutation  float64 `json:"ChromosomeMutation"`
	GeneMutation        float64 `json:"GeneMutation"`
	MinDepth            float64 `json:"MinDepth"`
	MaxDepth            float64 `json:"MaxDepth"`
	DynamicDepth        float64 `json:"DynamicDepth"`
	DepthLimit          float64 `json:"DepthLimit"`
	Tournament          float64 `json:"Tournament"`
	MaxTerms            float64 `json:"MaxTerms"`
	MaxNodes            float64 `json:"MaxNodes"`
}

// Migrate returns the settings, with the name of their sets, as they are stored today.
func (s Format1Settings) Migrate(sets string) Stored {
	values := map[string]string{"sets": sets, "fitness": s.Fitness}
	for name, number := range map[string]float64{
		"generations":          s.Generations,
		"population":           s.Population,
		"size":                 s.Size,
		"selection":            s.Tournament,
		"terms":                s.MaxTerms,
		"nodes":                s.MaxNodes,
		"chromosome-crossover": s.ChromosomeCrossover,
		"gene-crossover":       s.GeneCrossover,
		"chromosome-mutation":  s.ChromosomeMutation,
		"gene-mutation":        s.GeneMutation,
		"min-depth":            s.MinDepth,
		"max-depth":            s.MaxDepth,
		"dynamic-depth":        s.DynamicDepth,
		"depth-limit":          s.DepthLimit,
	} {
		if _, ofMethod := format1Defaults[s.Method][name]; ofMethod {
			values[name] = lang.Num(number).Text
		}
	}
	switch s.Size {
	case -1:
		values["size"] = "auto"
	case 0:
		values["size"] = "own"
	}
	if values["selection"] == "0" {
		values["selection"] = "roulette"
	}
	return newStored(s.Method, values, format1Defaults[s.Method])
}
