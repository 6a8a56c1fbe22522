package brine

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A structLayout is what the fields and tags of a struct type say.
type structLayout struct {
	class       Global
	form        fieldsForm
	isTuple     bool // It is written as a tuple.
	fields      []structField
	byName      map[string]int
	longestName int
	hasNameTags bool
	err         error
}

type structField struct {
	name       string
	index      []int
	isOptional bool
	omitEmpty  bool
}

var structLayouts sync.Map // reflect.Type to *structLayout

func layoutOf(t reflect.Type) *structLayout {
	if known, ok := structLayouts.Load(t); ok {
		return known.(*structLayout)
	}
	layout := &structLayout{byName: map[string]int{}}
	layout.err = layout.addFields(t, nil)
	if layout.err == nil && len(layout.fields) == 0 && t.Size() > 0 && !layout.hasClass() {
		layout.err = fail(ErrUnsupported, "%v has no exported fields: give it MarshalPickle and UnmarshalPickle, or copy it into a struct of your own", t)
	}
	if layout.err == nil && layout.isTuple && layout.hasClass() {
		layout.err = fail(ErrInvalidArgument, `%v is both a tuple and a class: for a namedtuple, tag it class:"%v,args"`, t, layout.class)
	}
	structLayouts.Store(t, layout)
	return layout
}

func (l *structLayout) hasClass() bool { return l.class != Global{} }

// isPositional reports whether the tags say that Python has the fields in this order.
func (l *structLayout) isPositional() bool {
	return l.isTuple || l.form == formArgs || l.form == formState
}

func (l *structLayout) setClass(tag string) error {
	class, word, _ := strings.Cut(tag, ",")
	dot := strings.LastIndexByte(class, '.')
	if dot <= 0 {
		return fail(ErrInvalidArgument, "the class tag %q is not of the form module.Name", tag)
	}
	form, ok := fieldsForms[word]
	if !ok {
		return fail(ErrInvalidArgument, "the class tag %q may end in dict, slots, state, args, pydantic or pydantic1", tag)
	}
	l.class, l.form = Global{class[:dot], class[dot+1:]}, form
	return nil
}

func (l *structLayout) addFields(t reflect.Type, outer []int) error {
	for i := range t.NumField() {
		if err := l.add(t.Field(i), append(slices.Clone(outer), i)); err != nil {
			return err
		}
	}
	return nil
}

func (l *structLayout) add(field reflect.StructField, index []int) error {
	if class, ok := field.Tag.Lookup("class"); ok {
		if len(index) > 1 && l.hasClass() { // a struct's own class goes before that of one it embeds
			return nil
		}
		return l.setClass(class)
	}
	tag := field.Tag.Get("pickle")
	if field.Name == "_" && tag == ",tuple" {
		l.isTuple = l.isTuple || len(index) == 1
		return nil
	}
	if field.Anonymous && tag == "" && field.Type.Kind() == reflect.Struct && layoutOf(field.Type).err == nil {
		return l.addFields(field.Type, index)
	}
	if tag == "-" || !field.IsExported() {
		return nil
	}
	words := strings.Split(tag, ",")
	made := structField{name: words[0], index: index, isOptional: field.Type.Kind() == reflect.Pointer}
	l.hasNameTags = l.hasNameTags || made.name != ""
	if made.name == "" {
		made.name = snakeCase(field.Name)
	}
	for _, word := range words[1:] {
		if word != "optional" && word != "omitempty" {
			return fail(ErrInvalidArgument, "the field %s has the unknown option %q", field.Name, word)
		}
		made.isOptional, made.omitEmpty = true, made.omitEmpty || word == "omitempty"
	}
	if _, isTaken := l.byName[made.name]; isTaken {
		return fail(ErrInvalidArgument, "two fields of one struct are named %q", made.name)
	}
	l.byName[made.name] = len(l.fields)
	l.fields = append(l.fields, made)
	l.longestName = max(l.longestName, len(made.name))
	return nil
}

// snakeCase turns "UserID" into "user_id", "UserIDs" into "user_ids" and "HTTPServer" into "http_server".
func snakeCase(name string) string {
	var snake strings.Builder
	letters := []rune(name)
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && letters[i-1] != '_' {
			rest := letters[i+1:]
			beginsWord := len(rest) > 0 && unicode.IsLower(rest[0]) && string(rest) != "s"
			if !unicode.IsUpper(letters[i-1]) || beginsWord {
				snake.WriteByte('_')
			}
		}
		snake.WriteRune(unicode.ToLower(letter))
	}
	return snake.String()
}
