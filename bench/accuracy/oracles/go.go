// What go/types says each call names. Only the standard library and the repository are read, so calls into others are unknown.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"strings"
)

type site struct {
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Name    string   `json:"name"`
	Is      string   `json:"is"`
	Targets []string `json:"targets"`
}

var (
	positions = token.NewFileSet()
	root, _   = os.Getwd()
	tracked   = map[string]bool{}
)

func calleeOf(expression ast.Expr) *ast.Ident {
	switch node := expression.(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.ParenExpr:
		return calleeOf(node.X)
	}
	return nil
}

func placeOf(position token.Pos) (string, int) {
	place := positions.Position(position)
	path, _ := filepath.Rel(root, place.Filename)
	return path, place.Line
}

func siteOf(name *ast.Ident, object types.Object) site {
	file, line := placeOf(name.Pos())
	result := site{file, line, name.Name, "unknown", []string{}}
	if object == nil {
		return result
	}
	result.Is = "external"
	if path, line := placeOf(object.Pos()); tracked[path] {
		result.Is, result.Targets = "project", []string{fmt.Sprintf("%s:%d", path, line)}
		if object.Parent() != nil && object.Parent() != object.Pkg().Scope() {
			result.Is = "local"
		}
	}
	return result
}

func importPathOf(folder string) string {
	manifest, _ := os.ReadFile(filepath.Join(folder, "go.mod"))
	for _, line := range strings.Split(string(manifest), "\n") {
		if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
			return words[1]
		}
	}
	if folder == "." {
		return ""
	}
	return importPathOf(filepath.Dir(folder)) + "/" + filepath.Base(folder)
}

type imports struct {
	config   *types.Config
	own      map[string][]*ast.File
	checked  map[string]*types.Package
	standard types.Importer
}

func (all *imports) Import(path string) (*types.Package, error) {
	if all.own[path] == nil {
		return all.standard.Import(path)
	}
	if all.checked[path] == nil {
		all.checked[path] = types.NewPackage(path, "")
		types.NewChecker(all.config, positions, all.checked[path], nil).Files(all.own[path])
	}
	return all.checked[path], nil
}

func main() {
	input, _ := io.ReadAll(os.Stdin)
	packages := map[string][]*ast.File{}
	for _, path := range strings.Split(string(input), "\n") {
		tracked[path] = true
		if built, _ := build.Default.MatchFile(filepath.Split(path)); !built {
			continue
		}
		if file, err := parser.ParseFile(positions, filepath.Join(root, path), nil, 0); err == nil {
			key := importPathOf(filepath.Dir(path))
			if strings.HasSuffix(file.Name.Name, "_test") {
				key += "_test"
			}
			packages[key] = append(packages[key], file)
		}
	}
	config := types.Config{Error: func(error) {}}
	config.Importer = &imports{&config, packages, map[string]*types.Package{}, importer.ForCompiler(positions, "source", nil)}
	output := json.NewEncoder(os.Stdout)
	for key, files := range packages {
		info := types.Info{Uses: map[*ast.Ident]types.Object{}}
		config.Check(key, positions, files, &info)
		for _, file := range files {
			ast.Inspect(file, func(node ast.Node) bool {
				var name *ast.Ident
				switch node := node.(type) {
				case *ast.CallExpr:
					name = calleeOf(node.Fun)
				case *ast.CompositeLit:
					if len(node.Elts) == 0 || isField(node.Elts[0], &info) {
						name = calleeOf(node.Type)
					}
				}
				if name != nil {
					output.Encode(siteOf(name, info.Uses[name]))
				}
				return true
			})
		}
	}
}

// A literal that names a struct's fields counts as a call of the struct.
func isField(element ast.Expr, info *types.Info) bool {
	pair, _ := element.(*ast.KeyValueExpr)
	if pair == nil {
		return false
	}
	key, _ := pair.Key.(*ast.Ident)
	field, _ := info.Uses[key].(*types.Var)
	return field != nil && field.IsField()
}
