package server

import (
	"maps"
	"strings"
	"sync"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	statuspb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/fitledger/fitledger/internal/files/intake"
	"github.com/fitledger/fitledger/internal/platform/localize"
)

// localizedPrefix begins the name of a field that holds the translation of another, as localized_problem does for problem.
const localizedPrefix = "localized_"

var translations = sync.OnceValue(func() *localize.Catalog { return localize.NewCatalog(intake.Translations()) })

// localizeMessage translates every google.rpc.Status inside a message, and fills in its localized fields.
func localizeMessage(message proto.Message, language localize.Language) {
	if failure, ok := message.(*statuspb.Status); ok {
		localizeStatus(failure, language)
		return
	}
	m := message.ProtoReflect()
	for _, field := range localizedFields(m.Descriptor()) {
		switch original := originalOf(field); {
		case original != nil && m.Has(original):
			m.Set(field, protoreflect.ValueOfString(translations().Translate(m.Get(original).String(), language).Text))
		case original != nil || !m.Has(field):
		case field.IsList():
			for i, list := 0, m.Get(field).List(); i < list.Len(); i++ {
				localizeMessage(list.Get(i).Message().Interface(), language)
			}
		default:
			localizeMessage(m.Get(field).Message().Interface(), language)
		}
	}
}

// originalOf returns the English field that a field translates, or nil.
func originalOf(field protoreflect.FieldDescriptor) protoreflect.FieldDescriptor {
	name, ok := strings.CutPrefix(string(field.Name()), localizedPrefix)
	if !ok {
		return nil
	}
	return field.ContainingMessage().Fields().ByName(protoreflect.Name(name))
}

var localizedFieldsByType sync.Map

// localizedFields returns the fields that hold or lead to something to translate. Most responses have none, so they
// are never walked.
func localizedFields(message protoreflect.MessageDescriptor) []protoreflect.FieldDescriptor {
	cached, _ := localizedFieldsByType.Load(message)
	fields, ok := cached.([]protoreflect.FieldDescriptor)
	if ok {
		return fields
	}
	for i := range message.Fields().Len() {
		if field := message.Fields().Get(i); leadsToText(field, map[protoreflect.FullName]bool{}) {
			fields = append(fields, field)
		}
	}
	localizedFieldsByType.Store(message, fields)
	return fields
}

func leadsToText(field protoreflect.FieldDescriptor, seen map[protoreflect.FullName]bool) bool {
	message := field.Message()
	if message == nil || field.IsMap() || seen[message.FullName()] {
		return originalOf(field) != nil
	}
	seen[message.FullName()] = true
	for i := range message.Fields().Len() {
		if leadsToText(message.Fields().Get(i), seen) {
			return true
		}
	}
	return message.FullName() == "google.rpc.Status"
}

// localizeStatus adds the message's parameters and its translation to a status. It replaces an earlier translation.
func localizeStatus(failure *statuspb.Status, language localize.Language) {
	translated := translations().Translate(failure.GetMessage(), language)
	var details []*anypb.Any
	add := func(detail proto.Message) {
		if packed, err := anypb.New(detail); err == nil {
			details = append(details, packed)
		}
	}
	for _, packed := range failure.GetDetails() {
		detail, _ := packed.UnmarshalNew() // a detail of an unknown type is kept as it is
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			maps.Copy(translated.Params, detail.GetMetadata())
			detail.Metadata = translated.Params
			add(detail)
		case *errdetails.BadRequest:
			for _, violation := range detail.GetFieldViolations() {
				violation.LocalizedMessage = localizedMessage(translations().Translate(violation.GetDescription(), language), language)
			}
			add(detail)
		case *errdetails.LocalizedMessage:
		default:
			details = append(details, packed)
		}
	}
	add(localizedMessage(translated, language))
	failure.Details = details
}

func localizedMessage(message localize.Message, language localize.Language) *errdetails.LocalizedMessage {
	return &errdetails.LocalizedMessage{Locale: string(language), Message: message.Text}
}
