package main

import (
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

const (
	jsonType = "application/json"
	csvType  = "text/csv"
	xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
)

// uploads are the client-streaming RPCs, which have no HTTP rule. The fields of their options are their parameters.
var uploads = []struct{ path, service, rpc, options, summary, response, responseSummary string }{
	{"/v1/campaigns/{campaign_id}/imports", "ImportService", "CreateImport", "ImportOptions", "Uploads a file and queues its import.", "Job", "The queued job."},
	{"/v1/campaigns/{campaign_id}/backfills", "BackfillService", "CreateBackfill", "BackfillOptions", "Uploads a CSV file and queues a backfill.", "Job", "The queued job."},
	{
		"/v1/campaigns/{campaign_id}/template:fill", "ExportService", "FillTemplate", "FillTemplateOptions",
		"Uploads the national platform's template, and returns it filled in.", "FilledTemplate", "The workbook, and what to check.",
	},
}

// workbookRPCs are the downloads that are never CSV.
var workbookRPCs = []string{"ExportTemplate", "DownloadErrorWorkbook"}

// publicRPCs need no token. A test compares them with the server's access table.
var publicRPCs = []string{"AcceptInvitation", "CreateSession", "GetSignInOptions", "PreviewInvitation"}

func operations(doc *openapi3.T) iter.Seq[*openapi3.Operation] {
	return func(yield func(*openapi3.Operation) bool) {
		for _, item := range doc.Paths.Map() {
			for _, operation := range item.Operations() {
				if !yield(operation) {
					return
				}
			}
		}
	}
}

func jsonResponse(doc *openapi3.T, description, schema string) *openapi3.Response {
	return openapi3.NewResponse().WithDescription(description).WithJSONSchemaRef(reference(doc, schema))
}

func fileSchema() *openapi3.Schema { return openapi3.NewStringSchema().WithFormat("binary") }

func addUploads(doc *openapi3.T) {
	for _, upload := range uploads {
		form := openapi3.NewObjectSchema().WithProperty("file", fileSchema()).WithRequired([]string{"file"})
		operation := &openapi3.Operation{
			OperationID: upload.rpc, Tags: []string{upload.service}, Summary: upload.summary,
			RequestBody: &openapi3.RequestBodyRef{Value: openapi3.NewRequestBody().WithRequired(true).WithFormDataSchema(form)},
			Responses: openapi3.NewResponses(
				openapi3.WithName("200", jsonResponse(doc, upload.responseSummary, upload.response)),
				openapi3.WithName("default", jsonResponse(doc, "An error.", "rpc.Status"))),
		}
		options := doc.Components.Schemas[upload.options].Value.Properties
		for _, name := range slices.Sorted(maps.Keys(options)) {
			parameter := openapi3.NewQueryParameter(name)
			if strings.Contains(upload.path, "{"+name+"}") {
				parameter = openapi3.NewPathParameter(name)
			}
			parameter.Schema, parameter.Description = options[name], options[name].Value.Description
			operation.AddParameter(parameter)
		}
		doc.AddOperation(upload.path, http.MethodPost, operation)
	}
}

// describeStreams gives downloads their real media types, and says how other streams are framed.
func describeStreams(doc *openapi3.T) {
	for operation := range operations(doc) {
		response := operation.Responses.Status(http.StatusOK).Value
		switch schema := response.Content[jsonType].Schema.Value; {
		case schema.Format == "binary":
			types := []string{xlsxType, csvType}
			if slices.Contains(workbookRPCs, operation.OperationID) {
				types = types[:1]
			}
			response.WithDescription("The file.").WithContent(openapi3.NewContentWithSchema(fileSchema(), types))
			response.Headers = openapi3.Headers{"Content-Disposition": {Value: &openapi3.Header{Parameter: openapi3.Parameter{
				Description: "The file's name.", Schema: openapi3.NewStringSchema().NewRef(),
			}}}}
		case strings.HasPrefix(schema.Title, "Stream result of"):
			response.WithDescription("A stream, with one such object on each line.")
		}
	}
}

func describeSecurity(doc *openapi3.T) {
	doc.Components.SecuritySchemes = openapi3.SecuritySchemes{
		"bearer": {Value: &openapi3.SecurityScheme{Type: "http", Scheme: "bearer", Description: "A token, or the token of a session."}},
		"sessionCookie": {Value: &openapi3.SecurityScheme{
			Type: "apiKey", In: "cookie", Name: "fitledger_session", Description: "A browser's session. CreateSession sets it.",
		}},
		"sessionHeader": {Value: &openapi3.SecurityScheme{
			Type: "apiKey", In: "header", Name: "Fitledger-Session", Description: "The session's id. Without it, the cookie is not read.",
		}},
	}
	doc.Security = openapi3.SecurityRequirements{{"bearer": {}}, {"sessionCookie": {}, "sessionHeader": {}}}
	for operation := range operations(doc) {
		if slices.Contains(publicRPCs, operation.OperationID) {
			operation.Security = openapi3.NewSecurityRequirements()
		}
	}
}
