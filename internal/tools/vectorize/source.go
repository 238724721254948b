package main

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"path/filepath"
	"strings"
)

// source is the type-checked Go code to vectorize.
type source struct {
	*types.Info
	files   *token.FileSet
	pkg     string
	funcs   map[string]*ast.FuncDecl
	kernels []kernel
}

// A kernel is a function marked for vectorizing.
type kernel struct {
	*ast.FuncDecl
	name   string // without "Go"
	unroll int
}

func load(dir string, names []string) (*source, error) {
	src := &source{
		Info: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{},
			Defs:  map[*ast.Ident]types.Object{},
			Uses:  map[*ast.Ident]types.Object{},
		},
		files: token.NewFileSet(),
		funcs: map[string]*ast.FuncDecl{},
	}
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(src.files, filepath.Join(dir, name), nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		src.pkg = file.Name.Name
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok {
				src.add(f)
			}
		}
	}
	config := types.Config{Importer: importer.ForCompiler(src.files, "source", nil)}
	_, err := config.Check(src.pkg, src.files, files, src.Info)
	return src, err
}

func (s *source) add(f *ast.FuncDecl) {
	s.funcs[f.Name.Name] = f
	if f.Doc == nil {
		return
	}
	k := kernel{FuncDecl: f, name: strings.TrimSuffix(f.Name.Name, "Go")}
	if _, err := fmt.Sscanf(f.Doc.List[len(f.Doc.List)-1].Text, "//vectorize:unroll %d", &k.unroll); err == nil {
		s.kernels = append(s.kernels, k)
	}
}

// refuse ends the program at code that it cannot vectorize faithfully.
func (s *source) refuse(at ast.Node, why string) {
	log.Fatalf("%s: %s", s.files.Position(at.Pos()), why)
}

// kind returns the basic type of e.
func (s *source) kind(e ast.Expr) types.BasicKind {
	return types.Default(s.TypeOf(e)).Underlying().(*types.Basic).Kind()
}

// parameters returns a function's parameters in order.
func parameters(f *ast.FuncDecl) (names []*ast.Ident) {
	for _, field := range f.Type.Params.List {
		names = append(names, field.Names...)
	}
	return names
}

// all returns the nodes of type T beneath root, root included, outermost first.
func all[T ast.Node](root ast.Node) (found []T) {
	for n := range ast.Preorder(root) {
		if t, ok := n.(T); ok {
			found = append(found, t)
		}
	}
	return found
}

// variable returns the name of a loop's variable.
func variable(loop *ast.RangeStmt) string { return loop.Key.(*ast.Ident).Name }
