package redact

import "reflect"

// Strings applies change to every string in the value that pointer points to, so that a field added later can't be
// forgotten. Strings of a named type (ids, enumerations) are left alone. Slices and pointees are copied, not changed in place.
func Strings[T any](pointer *T, change func(string) string) {
	changeStrings(reflect.ValueOf(pointer).Elem(), change)
}

func changeStrings(v reflect.Value, change func(string) string) {
	switch {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(change(v.String()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			changeStrings(v.Field(i), change)
		}
	case v.Kind() == reflect.Pointer && !v.IsNil():
		fresh := reflect.New(v.Type().Elem())
		fresh.Elem().Set(v.Elem())
		v.Set(fresh)
		changeStrings(fresh.Elem(), change)
	case v.Kind() == reflect.Slice && !v.IsNil():
		fresh := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(fresh, v)
		v.Set(fresh)
		for i := range v.Len() {
			changeStrings(v.Index(i), change)
		}
	}
}
