package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/types"
	"slices"
	"strings"
)

// plainEntries returns the exported functions for builds with no assembly.
func (s *source) plainEntries() ([]byte, error) {
	code := fmt.Sprintf("%s//go:build !(amd64 || arm64) || purego\n\npackage %s\n", header, s.pkg)
	for _, k := range s.kernels {
		code += fmt.Sprintf("\n%s { %s }\n", k.entry(), k.call("Go"))
	}
	return format.Source([]byte(code))
}

// vectorEntries returns the exported functions that choose a path, and the assembly's declarations.
func (s *source) vectorEntries(arch architecture) ([]byte, error) {
	code := fmt.Sprintf("%s//go:build !purego\n\npackage %s\n", header, s.pkg)
	for _, k := range s.kernels {
		code += fmt.Sprintf("\n%s {\n%sswitch widest {\n", k.entry(), s.boundsChecks(k.Body))
		var declarations string
		for _, set := range arch.sets {
			code += fmt.Sprintf("case %s:\n%s\n", strings.ToLower(set.name), k.call(set.name))
			declarations += fmt.Sprintf("\n//go:noescape\nfunc %s%s%s\n", k.name, set.name, k.signature())
		}
		code += fmt.Sprintf("default:\n%s\n}\n}\n%s", k.call("Go"), declarations)
	}
	return format.Source([]byte(code))
}

func (k kernel) signature() string { return strings.TrimPrefix(types.ExprString(k.Type), "func") }

// entry returns the comment and the head of the exported function.
func (k kernel) entry() string {
	name := strings.ToUpper(k.name[:1]) + k.name[1:]
	doc := strings.Replace(strings.TrimSpace(k.Doc.Text()), k.Name.Name, name, 1)
	return fmt.Sprintf("// %s\nfunc %s%s", strings.ReplaceAll(doc, "\n", "\n// "), name, k.signature())
}

func (k kernel) call(suffix string) string {
	var names []string
	for _, p := range parameters(k.FuncDecl) {
		names = append(names, p.Name)
	}
	return fmt.Sprintf("%s%s(%s)", k.name, suffix, strings.Join(names, ", "))
}

// boundsChecks returns code that makes each access of the block's last turn,
// since assembly checks nothing and indexes grow with the loop variables.
func (s *source) boundsChecks(block *ast.BlockStmt) string {
	var lines []string
	for _, stmt := range block.List {
		if loop, ok := stmt.(*ast.RangeStmt); ok {
			lines = append(lines, s.lastTurn(loop)+s.boundsChecks(loop.Body)+"}\n")
			continue
		}
		for _, access := range all[*ast.IndexExpr](stmt) {
			if line := "_ = " + types.ExprString(access) + "\n"; !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(lines, "")
}

// lastTurn opens a block in which the loop's variable has its last value,
// or has each value, where it looks up offsets that may come in any order.
func (s *source) lastTurn(loop *ast.RangeStmt) string {
	v := variable(loop)
	count := types.ExprString(loop.X)
	for _, access := range all[*ast.IndexExpr](loop.Body) {
		if s.kind(access) == types.Int && types.ExprString(access.Index) == v {
			return fmt.Sprintf("for %s := range %s {\n", v, count)
		}
	}
	if _, isSlice := s.TypeOf(loop.X).(*types.Slice); isSlice {
		count = "len(" + count + ")"
	}
	return fmt.Sprintf("if %s := %s - 1; %[1]s >= 0 {\n", v, count)
}
