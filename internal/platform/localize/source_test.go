package localize

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const moduleRoot = "../../.."

// A shape is a message with {} for each of its values. Format strings and templates are compared by their shapes.
type shape string

var verb = regexp.MustCompile(`%[-+#0-9.\[\]]*[a-zA-Z%]`)

func shapeOfFormat(format string) shape {
	return shape(verb.ReplaceAllStringFunc(format, func(found string) string {
		switch found[len(found)-1] {
		case '%':
			return "%"
		case 'q':
			return `"{}"`
		}
		return "{}"
	}))
}

func shapeOfTemplate(english string) shape { return shape(placeholder.ReplaceAllString(english, "{}")) }

// source has the texts of the server's code.
type source struct {
	// messages are the texts that reach a client, with their positions.
	messages map[shape]string
	// texts are all strings.
	texts map[shape]bool
}

func readSource(t *testing.T) source {
	t.Helper()
	positions := token.NewFileSet()
	packages := map[string][]*ast.File{}
	for _, root := range []string{"analytics", "internal", "outbox", "server", "shardrouter", "store"} {
		require.NoError(t, filepath.WalkDir(filepath.Join(moduleRoot, root), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "/internal/testing/") {
				return err
			}
			file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
			packages[filepath.Dir(path)] = append(packages[filepath.Dir(path)], file)
			return err
		}))
	}
	found := source{messages: map[shape]string{}, texts: map[shape]bool{}}
	for _, files := range packages {
		reader := packageReader{source: found, positions: positions, files: files, constants: map[string]ast.Expr{}, textArgument: map[string]int{
			"apperr.Errorf": 2, "apperr.InvalidField": 1, "apperr.FieldError": 2, "jobs.RetryLater": 0,
		}}
		reader.read()
	}
	return found
}

type packageReader struct {
	source
	positions *token.FileSet
	files     []*ast.File
	constants map[string]ast.Expr
	// textArgument has the functions that make a message, and the position of their first argument that is text.
	textArgument map[string]int
}

func (r *packageReader) read() {
	r.inspect(r.findConstants)
	for known := 0; known != len(r.textArgument); {
		known = len(r.textArgument)
		r.inspect(r.findWrappers)
	}
	r.inspect(func(node ast.Node) {
		if expr, ok := node.(ast.Expr); ok {
			r.texts[r.shapeOf(expr)] = true
		}
		for _, text := range r.textsOf(node) {
			if s := r.shapeOf(text); isProse(s) {
				r.messages[s] = strings.TrimPrefix(r.positions.Position(text.Pos()).String(), moduleRoot+"/")
			}
		}
	})
}

var wordAndSpace = regexp.MustCompile(`[a-z]{2} | [a-z]{2}`)

func isProse(s shape) bool { return wordAndSpace.MatchString(string(s)) }

func (r *packageReader) inspect(visit func(ast.Node)) {
	for _, file := range r.files {
		for node := range ast.Preorder(file) {
			visit(node)
		}
	}
}

func (r *packageReader) findConstants(node ast.Node) {
	if decl, ok := node.(*ast.GenDecl); ok && decl.Tok == token.CONST {
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				r.constants[spec.Names[0].Name] = spec.Values[0]
			}
		}
	}
}

// findWrappers finds the functions that put one of their string parameters into a message.
func (r *packageReader) findWrappers(node ast.Node) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		r.addIfWrapper(node.Name.Name, node.Type, node)
	case *ast.AssignStmt:
		if literal, ok := node.Rhs[0].(*ast.FuncLit); ok {
			r.addIfWrapper(types.ExprString(node.Lhs[0]), literal.Type, literal)
		}
	}
}

func (r *packageReader) addIfWrapper(name string, signature *ast.FuncType, function ast.Node) {
	var used []string
	for node := range ast.Preorder(function) {
		for _, text := range r.textsOf(node) {
			used = append(used, types.ExprString(text))
		}
	}
	position := 0
	for _, field := range signature.Params.List {
		for _, parameter := range field.Names {
			if types.ExprString(field.Type) == "string" && slices.Contains(used, parameter.Name) {
				r.textArgument[name] = position
				return
			}
			position++
		}
	}
}

// textsOf returns the format string and the arguments of a node that makes a message.
func (r *packageReader) textsOf(node ast.Node) (texts []ast.Expr) {
	switch node := node.(type) {
	case *ast.CallExpr:
		name := types.ExprString(node.Fun)
		first, ok := r.textArgument[name]
		if method, isMethod := node.Fun.(*ast.SelectorExpr); !ok && isMethod && !method.Sel.IsExported() {
			first, ok = r.textArgument[method.Sel.Name]
		}
		if name == "status.New" {
			first, ok = 1, true
		}
		if ok && first < len(node.Args) {
			texts = node.Args[first:]
		}
	case *ast.CompositeLit:
		if node.Type != nil && slices.Contains([]string{"apperr.Error", "RefusalError", "Warning"}, types.ExprString(node.Type)) {
			for _, element := range node.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); !ok {
					texts = append(texts, element)
				} else if types.ExprString(pair.Key) == "Message" {
					texts = append(texts, pair.Value)
				}
			}
		}
	}
	var unwrapped []ast.Expr
	for _, text := range texts {
		if call, ok := text.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "fmt.Sprintf" {
			unwrapped = append(unwrapped, call.Args...)
		} else {
			unwrapped = append(unwrapped, text)
		}
	}
	return unwrapped
}

func (r *packageReader) shapeOf(expr ast.Expr) shape {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(expr.Value); err == nil {
			return shapeOfFormat(text)
		}
	case *ast.BinaryExpr:
		if expr.Op == token.ADD {
			return r.shapeOf(expr.X) + r.shapeOf(expr.Y)
		}
	case *ast.Ident:
		if value, ok := r.constants[expr.Name]; ok {
			return r.shapeOf(value)
		}
	}
	return "{}"
}
