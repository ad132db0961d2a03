package main

import (
	"maps"
	"path"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
)

func reference(doc *openapi3.T, name string) *openapi3.SchemaRef {
	return openapi3.NewSchemaRef("#/components/schemas/"+name, doc.Components.Schemas[name].Value)
}

// markResponseFields marks the fields that a response always has as required. A request may leave those fields out, so
// a message that both use gets a second schema for requests, whose name ends in Input.
func markResponseFields(doc *openapi3.T) {
	inResponses := map[*openapi3.Schema]bool{}
	for operation := range operations(doc) {
		for _, response := range operation.Responses.Map() {
			for _, media := range response.Value.Content {
				collectMessages(media.Schema, inResponses)
			}
		}
	}
	for operation := range operations(doc) {
		if operation.RequestBody != nil {
			for _, media := range operation.RequestBody.Value.Content {
				media.Schema = forRequests(doc, media.Schema, inResponses)
			}
		}
	}
	for message := range inResponses {
		message.Required = nil
		for _, name := range slices.Sorted(maps.Keys(message.Properties)) {
			if isAlwaysSent(message.Properties[name]) {
				message.Required = append(message.Required, name)
			}
		}
	}
	// The source marks optional fields as nullable, but the server leaves them out, and never sends null.
	for _, message := range doc.Components.Schemas {
		for _, field := range message.Value.Properties {
			field.Value.Nullable = false
		}
	}
}

// isAlwaysSent is false for optional fields and for messages, which include timestamps.
func isAlwaysSent(field *openapi3.SchemaRef) bool {
	isMessage := field.Ref != "" && field.Value.Type.Is(openapi3.TypeObject) || field.Value.Format == "date-time"
	return !isMessage && !field.Value.Nullable
}

func collectMessages(schema *openapi3.SchemaRef, found map[*openapi3.Schema]bool) {
	switch {
	case schema.Value.Items != nil:
		collectMessages(schema.Value.Items, found)
	case len(schema.Value.Properties) > 0 && !found[schema.Value]:
		found[schema.Value] = true
		for _, field := range schema.Value.Properties {
			collectMessages(field, found)
		}
	}
}

// forRequests returns a schema that refers to no message of a response.
func forRequests(doc *openapi3.T, schema *openapi3.SchemaRef, inResponses map[*openapi3.Schema]bool) *openapi3.SchemaRef {
	if schema.Value.Items != nil {
		list := *schema.Value
		list.Items = forRequests(doc, list.Items, inResponses)
		return list.NewRef()
	}
	if inResponses[schema.Value] {
		name := path.Base(schema.Ref) + "Input"
		input := *schema.Value
		input.Properties = maps.Clone(input.Properties)
		doc.Components.Schemas[name] = input.NewRef()
		schema = reference(doc, name)
	}
	for name, field := range schema.Value.Properties {
		schema.Value.Properties[name] = forRequests(doc, field, inResponses)
	}
	return schema
}
