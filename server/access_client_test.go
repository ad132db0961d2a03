package server_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/testing/apptest"
	"github.com/fitledger/fitledger/server"
)

// uploadRoutes has the REST path of each RPC that takes a file. The RPC's first message has the options, which REST
// takes as query parameters. Each later message has a chunk.
var uploadRoutes = map[protoreflect.Name]string{
	"CreateImport":   "/v1/campaigns/{campaign_id}/imports",
	"CreateBackfill": "/v1/campaigns/{campaign_id}/backfills",
	"FillTemplate":   "/v1/campaigns/{campaign_id}/template:fill",
}

// The second row of uploadedFile is invalid, so that the import has an error workbook.
const uploadedFile = "student_no,name,sex,grade,class,pull_ups\nUP1,One,M,8,1,5\nUP2,Two,M,8,1,many\n"

type rpcMethod struct{ protoreflect.MethodDescriptor }

func allRPCs() (all []rpcMethod) {
	protoregistry.GlobalFiles.RangeFilesByPackage("fitledger.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			methods := file.Services().Get(i).Methods()
			for j := range methods.Len() {
				all = append(all, rpcMethod{methods.Get(j)})
			}
		}
		return true
	})
	slices.SortStableFunc(all, func(a, b rpcMethod) int { return cmp.Compare(a.Parent().Name(), b.Parent().Name()) })
	return all
}

func (r rpcMethod) path() string { return fmt.Sprintf("/%s/%s", r.Parent().FullName(), r.Name()) }

func (r rpcMethod) allowsNonAdmins() bool {
	return slices.ContainsFunc(allRoles, func(role scope.Role) bool { return role != scope.Admin && server.Allows(r.path(), role) })
}

// route returns the RPC's REST route. body is "*", a field's name, or empty.
func (r rpcMethod) route() (verb, path, body string) {
	if r.IsStreamingClient() {
		return http.MethodPost, uploadRoutes[r.Name()], ""
	}
	rule := proto.GetExtension(r.Options(), annotations.E_Http).(*annotations.HttpRule)
	pattern := rule.ProtoReflect().WhichOneof(rule.ProtoReflect().Descriptor().Oneofs().ByName("pattern"))
	return strings.ToUpper(string(pattern.Name())), rule.ProtoReflect().Get(pattern).String(), rule.GetBody()
}

// An rpcClient calls an RPC with a request in JSON. It returns the status code, and the whole response as text.
type rpcClient func(t *testing.T, rpc rpcMethod, request string) (codes.Code, string)

func newGRPCClient(t *testing.T, s *apptest.Server, token string) rpcClient {
	conn := s.Conn(t, token)
	return func(t *testing.T, rpc rpcMethod, request string) (codes.Code, string) {
		t.Helper()
		stream, err := conn.NewStream(t.Context(), &grpc.StreamDesc{ServerStreams: true, ClientStreams: true}, rpc.path())
		require.NoError(t, err)
		requests := []string{request}
		if rpc.IsStreamingClient() {
			chunk, err := json.Marshal(map[string][]byte{"chunk": []byte(uploadedFile)})
			require.NoError(t, err)
			requests = []string{fmt.Sprintf(`{%q: %s}`, rpc.Input().Fields().Get(0).Name(), request), string(chunk)}
		}
		for _, text := range requests {
			message := newMessage(t, rpc.Input())
			require.NoError(t, protojson.Unmarshal([]byte(text), message), text)
			_ = stream.SendMsg(message) // RecvMsg below returns any error
		}
		require.NoError(t, stream.CloseSend())

		var response strings.Builder
		for {
			message := newMessage(t, rpc.Output())
			if err := stream.RecvMsg(message); errors.Is(err, io.EOF) {
				return codes.OK, response.String()
			} else if err != nil {
				return status.Code(err), protojson.Format(status.Convert(err).Proto())
			}
			if file, ok := message.(*httpbody.HttpBody); ok {
				response.Write(file.GetData())
			} else {
				response.WriteString(protojson.Format(message))
			}
		}
	}
}

func newMessage(t *testing.T, descriptor protoreflect.MessageDescriptor) proto.Message {
	t.Helper()
	kind, err := protoregistry.GlobalTypes.FindMessageByName(descriptor.FullName())
	require.NoError(t, err)
	return kind.New().Interface()
}

var pathField = regexp.MustCompile(`\{\w+\}`)

func newRESTClient(_ *testing.T, s *apptest.Server, token string) rpcClient {
	return func(t *testing.T, rpc rpcMethod, request string) (codes.Code, string) {
		t.Helper()
		var fields map[string]any
		decoder := json.NewDecoder(strings.NewReader(request))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&fields), request)

		verb, path, bodyRule := rpc.route()
		path = pathField.ReplaceAllStringFunc(path, func(field string) string {
			name := strings.Trim(field, "{}")
			defer delete(fields, name)
			return fmt.Sprint(cmp.Or[any](fields[name], 0))
		})
		body := request
		if bodyRule != "*" {
			query := url.Values{}
			addParameters(query, "", fields)
			path, body = path+"?"+query.Encode(), ""
		}
		var httpStatus int
		var response string
		if rpc.IsStreamingClient() {
			httpStatus, response = postFile(t, s, token, path)
		} else {
			httpStatus, response = s.REST(t, token, verb, path, body)
		}
		if httpStatus == http.StatusOK {
			return codes.OK, response
		}
		require.NotContains(t, response, "UNKNOWN_ROUTE", "%s %s", verb, path)
		var refusal struct {
			Code codes.Code `json:"code"`
		}
		require.NoError(t, json.Unmarshal([]byte(response), &refusal), response)
		return refusal.Code, response
	}
}

func postFile(t *testing.T, s *apptest.Server, token, path string) (httpStatus int, response string) {
	t.Helper()
	form := "--part\r\nContent-Disposition: form-data; name=file; filename=results.csv\r\n\r\n" + uploadedFile + "\r\n--part--\r\n"
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+s.Server.HTTPAddr()+path, strings.NewReader(form))
	require.NoError(t, err)
	req.Close = true
	req.Header.Set("Content-Type", "multipart/form-data; boundary=part")
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := http.DefaultClient.Do(req)
	require.NoError(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	require.NoError(t, err)
	return resp.StatusCode, string(body)
}

func addParameters(query url.Values, name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for field, inner := range value {
			addParameters(query, strings.TrimPrefix(name+"."+field, "."), inner)
		}
	case []any:
		for _, item := range value {
			addParameters(query, name, item)
		}
	default:
		query.Add(name, fmt.Sprint(value))
	}
}
