package released_test

import (
	"bytes"
	"encoding/json"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const module = "github.com/fitledger/fitledger/"

// unlistedPackage matches the packages that are private, and the generated code, which `buf breaking` checks.
var unlistedPackage = regexp.MustCompile(`^(internal|e2e|api/fitledger)/`)

func TestReleasedGoNamesRemain(t *testing.T) {
	t.Parallel()
	var names []string
	for _, pkg := range publicPackages(t) {
		path := strings.TrimPrefix(pkg.Path(), module)
		names = append(names, path)
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if !object.Exported() {
				continue
			}
			names = append(names, path+"."+name)
			if _, isType := object.(*types.TypeName); isType {
				for _, member := range exportedMembers(object.Type()) {
					names = append(names, path+"."+name+"."+member)
				}
			}
		}
	}
	requireReleased(t, "go.txt", names)
}

// publicPackages compiles the packages that other modules can import, and reads their types.
func publicPackages(t *testing.T) (packages []*types.Package) {
	t.Helper()
	var paths []string
	for _, pkg := range goList(t, "./...") {
		if pkg.Name != "main" && len(pkg.GoFiles) > 0 && !unlistedPackage.MatchString(strings.TrimPrefix(pkg.ImportPath, module)) {
			paths = append(paths, pkg.ImportPath)
			// Reading the directory makes it an input of the test, so `go test` drops its cached result when the
			// package changes.
			_, err := os.ReadDir(pkg.Dir)
			require.NoError(t, err)
		}
	}
	compiled := map[string]string{}
	for _, pkg := range goList(t, append([]string{"-export"}, paths...)...) {
		compiled[pkg.ImportPath] = pkg.Export
	}
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for _, path := range paths {
		pkg, err := reader.Import(path)
		require.NoError(t, err)
		packages = append(packages, pkg)
	}
	return packages
}

type listedPackage struct {
	Name       string `json:"Name"`
	ImportPath string `json:"ImportPath"`
	Dir        string `json:"Dir"`
	Export     string `json:"Export"`
	// GoFiles is empty for a package that has only tests.
	GoFiles []string `json:"GoFiles"`
}

func goList(t *testing.T, args ...string) (packages []listedPackage) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list", "-json=Name,ImportPath,Dir,Export,GoFiles"}, args...)...)
	cmd.Dir, cmd.Stderr = "../..", &stderr
	output, err := cmd.Output()
	require.NoError(t, err, &stderr)
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var pkg listedPackage
		require.NoError(t, decoder.Decode(&pkg))
		packages = append(packages, pkg)
	}
	return packages
}

// exportedMembers returns a type's exported methods and fields, promoted ones included.
func exportedMembers(typ types.Type) (names []string) {
	receiver := typ
	if !types.IsInterface(typ) {
		receiver = types.NewPointer(typ)
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			names = append(names, method.Obj().Name()+"()")
		}
	}
	return append(names, exportedFields(typ)...)
}

func exportedFields(typ types.Type) (names []string) {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		typ = pointer.Elem()
	}
	fields, ok := typ.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for field := range fields.Fields() {
		if field.Exported() {
			names = append(names, field.Name())
		}
		if field.Embedded() {
			names = append(names, exportedFields(field.Type())...)
		}
	}
	return names
}
