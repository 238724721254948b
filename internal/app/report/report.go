// Package report writes the results of a study for readers: one HTML page
// that needs no other file, and its charts and tables as files for a paper.
package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"path/filepath"
	"strings"

	"dorsal/internal/app/study"
	"dorsal/internal/base/text"
	"dorsal/internal/render/draw"
	"dorsal/internal/render/notation"
)

// PageFile is the name of the page in a study's folder.
const PageFile = "report.html"

var (
	//go:embed page.html
	pageTemplate string
	//go:embed outlines.html
	outlinesTemplate string
	//go:embed page.css
	pageStyle string
)

// A Report is results, of which there is at least one run, and what only the photos can add.
// With no test photos, Test is the same set as Train, and the page says so.
type Report struct {
	*study.Results
	Pictures map[string]Pictures // by recipe
	Notes    []string            // what the report lacks, and why
}

// Pictures show the best program of a recipe at work.
type Pictures struct {
	Steps  Picture // what explain draws of one photo
	Misses []Picture
}

// A Picture is drawn on a photo.
type Picture struct {
	Photo           string
	FalseDetections int    // the paper's term for false looks
	Caption         string // an outliner's figure, in place of that
	File            []byte // a JPEG; nil if it could not be drawn
}

// Page returns the HTML.
func (r Report) Page() ([]byte, error) { return newPage(r).html() }

// Write puts the page and all other files of the report into a folder.
func (r Report) Write(folder string) error {
	p := newPage(r)
	if err := r.WriteTables(folder); err != nil {
		return err
	}
	html, err := p.html()
	if err != nil {
		return err
	}
	if err := study.WriteFile(filepath.Join(folder, PageFile), html); err != nil {
		return err
	}
	for _, s := range p.Sections {
		if err := study.WriteFile(filepath.Join(folder, s.Slug+"-reduced.dorsal"), s.Reduced()); err != nil {
			return err
		}
		if err := study.WriteFile(filepath.Join(folder, "figures", s.Slug+"-winners.tex"), s.latex()); err != nil {
			return err
		}
	}
	for _, c := range p.charts() {
		if err := c.write(filepath.Join(folder, "figures", c.Name)); err != nil {
			return err
		}
	}
	return nil
}

func (c *chart) write(stem string) error {
	svg, err := c.svg()
	if err != nil {
		return err
	}
	if err := study.WriteFile(stem+".svg", svg); err != nil {
		return err
	}
	pdf, err := c.pdf()
	if err != nil {
		return err
	}
	return study.WriteFile(stem+".pdf", pdf)
}

func (p *page) html() ([]byte, error) {
	t, err := template.New("page").Funcs(template.FuncMap{
		"style":     func() template.CSS { return template.CSS(pageStyle) },
		"line":      text.Line,
		"lines":     text.Lines,
		"count":     text.Count,
		"join":      strings.Join,
		"fixed":     decimals(2),
		"fine":      decimals(3),
		"legend":    func() string { return draw.MistakesLegend },
		"percent":   func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) },
		"answer":    study.Answer,
		"pValue":    pValue,
		"disk":      diskSearch,
		"proto":     protoSearch,
		"formula":   notation.Equations,
		"typeset":   typeset,
		"sentences": sentences,
		"jpeg":      func(file []byte) template.URL { return dataURL("image/jpeg", file) },
		"svg": func(c *chart) (template.URL, error) {
			file, err := c.svg()
			return dataURL("image/svg+xml", file), err
		},
	}).Parse(pageTemplate + outlinesTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return out.Bytes(), err
}

// decimals returns the function that writes a number with so many, and with a true minus sign.
func decimals(n int) func(float64) string {
	return func(v float64) string { return strings.Replace(fmt.Sprintf("%.*f", n, v), "-", "−", 1) }
}

func dataURL(kind string, file []byte) template.URL {
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(file))
}

func pValue(p float64) string {
	if p < 0.001 {
		return "< 0.001"
	}
	return fmt.Sprintf("%.3f", p)
}
