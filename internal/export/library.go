package export

import (
	"embed"
	"regexp"
	"slices"
	"strings"
)

// The helpers of a Python module are real modules, so that they can be linted and type-checked.
//
//go:embed python/*.py
var pythonFiles embed.FS

// A library is the top-level definitions of some of those files.
type library struct {
	imports []string          // from outside the files
	blocks  []block           // in the order of the files
	defines map[string]*block // by name
}

// A block is what stands between two pairs of blank lines: a function, a class, or some constants.
type block struct {
	file, text string
}

var (
	importLine  = regexp.MustCompile(`(?m)^(?:from (\S+) )?import .*\n`)
	definedName = regexp.MustCompile(`(?m)^(?:def (\w+)|class (\w+)|(\w+)(?::.*)? = )`)
	// A token is a string, a comment, an attribute, or else a name.
	token = regexp.MustCompile(`(?s:""".*?""")|"(?:[^"\\\n]|\\.)*"|#.*|\.?\w+`)
)

// newLibrary reads the files. Where two define a name, the first counts.
func newLibrary(files ...string) *library {
	l := &library{defines: map[string]*block{}}
	for _, file := range files {
		source, err := pythonFiles.ReadFile("python/" + file + ".py")
		if err != nil {
			panic(err)
		}
		end := 0
		for _, at := range importLine.FindAllSubmatchIndex(source, -1) {
			end = at[1]
			if at[2] < 0 || !isOwnModule(string(source[at[2]:at[3]])) {
				l.addImport(strings.TrimSpace(string(source[at[0]:at[1]])))
			}
		}
		for text := range strings.SplitSeq(strings.TrimSpace(string(source[end:])), "\n\n\n") {
			l.blocks = append(l.blocks, block{file, text})
		}
	}
	for i, b := range slices.Backward(l.blocks) {
		for _, match := range definedName.FindAllStringSubmatch(b.text, -1) {
			l.defines[strings.Join(match[1:], "")] = &l.blocks[i]
		}
	}
	return l
}

func isOwnModule(name string) bool {
	_, err := pythonFiles.ReadFile("python/" + name + ".py")
	return err == nil
}

// addImport keeps a line for each name, so that each can be left out alone.
func (l *library) addImport(line string) {
	from, names, _ := strings.Cut(line, "import ")
	for name := range strings.SplitSeq(names, ", ") {
		if single := from + "import " + name; !slices.Contains(l.imports, single) {
			l.imports = append(l.imports, single)
		}
	}
}

func importedName(line string) string { return line[strings.LastIndex(line, " ")+1:] }

// mentions returns every name that some code reaches, directly or through the library, and the blocks that define them.
func (l *library) mentions(code string) (names map[string]bool, needed map[*block]bool) {
	names = map[string]bool{}
	needed = map[*block]bool{}
	var visit func(code string)
	visit = func(code string) {
		for _, name := range token.FindAllString(code, -1) {
			names[name] = true
			if b := l.defines[name]; b != nil && !needed[b] {
				needed[b] = true
				visit(b.text)
			}
		}
	}
	visit(code)
	return names, needed
}

// support returns the imports and the blocks that some code needs, and no others.
func (l *library) support(code string) (imports []string, blocks []block) {
	names, needed := l.mentions(code)
	for _, line := range l.imports {
		if names[importedName(line)] {
			imports = append(imports, line)
		}
	}
	slices.SortFunc(imports, func(a, b string) int {
		if a[0] != b[0] {
			return strings.Compare(b, a) // "import" before "from"
		}
		return strings.Compare(a, b)
	})
	for i, b := range l.blocks {
		if needed[&l.blocks[i]] {
			blocks = append(blocks, b)
		}
	}
	return imports, blocks
}
