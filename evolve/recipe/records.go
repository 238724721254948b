package recipe

import (
	"dorsal/internal/base/fileio"
	"dorsal/lang"
)

// Records name the files in which a run of the paper's method shows its
// population. Each is "" for none. They have no bearing on what it finds.
type Records struct {
	Lineage        string `json:"lineage,omitempty"`
	LastGeneration string `json:"last_generation,omitempty"`
}

// A Record is one of a result's [Records].
type Record struct {
	Option, File string
}

// IsIn reports whether a result has the record. That of a run which was stopped at once has not.
func (record Record) IsIn(r *Result) bool {
	if record.Option == LineageOption {
		return r.Lineage != nil
	}
	return r.LastGeneration != nil
}

// Of returns the content of the file for a result.
func (record Record) Of(r *Result) fileio.Content {
	if record.Option == LineageOption {
		return r.writeLineage
	}
	return fileio.String(r.lastGenerationScript())
}

// The options that set [Records].
const (
	LineageOption        = "lineage"
	LastGenerationOption = "last-generation"
)

// Files returns the records that are asked for.
func (r Records) Files() (records []Record) {
	if r.Lineage != "" {
		records = append(records, Record{LineageOption, r.Lineage})
	}
	if r.LastGeneration != "" {
		records = append(records, Record{LastGenerationOption, r.LastGeneration})
	}
	return records
}

func (r Recipe) checkRecords() error {
	if files := r.Records.Files(); files != nil && r.Method != Paper {
		return notOfMethod(files[0].Option, Paper, r.Method)
	}
	return nil
}

// lastGenerationScript returns a script of the last generation's programs, and of the definitions that they need.
func (r *Result) lastGenerationScript() string {
	forms := r.Recipe.setsForms()
	for _, p := range r.LastGeneration {
		forms = append(forms, p.Form().Commented(lang.Comments{Above: append([]string{""}, p.Header...)}))
	}
	return lang.Format(&lang.File{Forms: forms})
}
