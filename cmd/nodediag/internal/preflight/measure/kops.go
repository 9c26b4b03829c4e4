package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"nodediag/cmd/nodediag/internal/preflight/tables"
)

// componentOf is keyed by the names of kOps's types.
var componentOf = map[string]string{
	"KubeletConfigSpec":           "kubelet",
	"KubeAPIServerConfig":         "kube-apiserver",
	"KubeControllerManagerConfig": "kube-controller-manager",
	"KubeSchedulerConfig":         "kube-scheduler",
	"KubeProxyConfig":             "kube-proxy",
}

// addKopsFlags adds a row for each field that kOps's source tags with a flag.
func addKopsFlags(t *tables.Tables, source string) error {
	file, err := parser.ParseFile(token.NewFileSet(), source, nil, 0)
	if err != nil {
		return err
	}
	var flags []tables.Flag
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok && componentOf[spec.Name.Name] != "" {
			flags = append(flags, flagsOf(spec)...)
		}
	}
	if flags == nil {
		return fmt.Errorf("%s has no field with a flag tag", source)
	}
	order := func(a, b tables.Flag) int {
		return cmp.Or(strings.Compare(a.Component, b.Component), strings.Compare(a.Setting, b.Setting))
	}
	t.Flags = append(t.Flags, flags...)
	slices.SortStableFunc(t.Flags, order)
	t.Flags = slices.CompactFunc(t.Flags, func(a, b tables.Flag) bool { return order(a, b) == 0 })
	return nil
}

func flagsOf(spec *ast.TypeSpec) (flags []tables.Flag) {
	for node := range ast.Preorder(spec) {
		field, ok := node.(*ast.Field)
		if !ok || field.Tag == nil {
			continue
		}
		tag := reflect.StructTag(strings.Trim(field.Tag.Value, "`"))
		setting, _, _ := strings.Cut(tag.Get("json"), ",")
		if name, _, _ := strings.Cut(tag.Get("flag"), ","); name != "" && name != "-" && setting != "-" {
			flags = append(flags, tables.Flag{Component: componentOf[spec.Name.Name], Name: "--" + name, Setting: setting})
		}
	}
	return flags
}
