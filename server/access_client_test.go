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

// uploadRoutes has the REST path of each RPC that takes a file. Its first message has one field, which
// REST takes as parameters, and the others have a "chunk".
var uploadRoutes = map[protoreflect.Name]string{
	"CreateImport":   "/v1/campaigns/{campaign_id}/imports",
	"CreateBackfill": "/v1/campaigns/{campaign_id}/backfills",
}

// Its second row is rejected, so that there is an error workbook.
const uploadedFile = "student_no,name,sex,grade,class,pull_ups\nUP1,One,M,8,1,5\nUP2,Two,M,8,1,many\n"

type walkRPC struct{ protoreflect.MethodDescriptor }

func allRPCs() (all []walkRPC) {
	protoregistry.GlobalFiles.RangeFilesByPackage("fitledger.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			methods := file.Services().Get(i).Methods()
			for j := range methods.Len() {
				all = append(all, walkRPC{methods.Get(j)})
			}
		}
		return true
	})
	slices.SortStableFunc(all, func(a, b walkRPC) int { return cmp.Compare(a.Parent().Name(), b.Parent().Name()) })
	return all
}

func (r walkRPC) path() string { return fmt.Sprintf("/%s/%s", r.Parent().FullName(), r.Name()) }

func (r walkRPC) isShared() bool {
	return slices.ContainsFunc(walkRoles, func(role scope.Role) bool { return role != scope.Admin && server.Allows(r.path(), role) })
}

// route returns how REST reaches the RPC. body is "*", a field's name, or empty.
func (r walkRPC) route() (verb, path, body string) {
	if r.IsStreamingClient() {
		return http.MethodPost, uploadRoutes[r.Name()], ""
	}
	rule := proto.GetExtension(r.Options(), annotations.E_Http).(*annotations.HttpRule)
	pattern := rule.ProtoReflect().WhichOneof(rule.ProtoReflect().Descriptor().Oneofs().ByName("pattern"))
	return strings.ToUpper(string(pattern.Name())), rule.ProtoReflect().Get(pattern).String(), rule.GetBody()
}

// A walkClient makes a call from its request in JSON, and returns the outcome and all of the answer as text.
type walkClient func(t *testing.T, rpc walkRPC, request string) (codes.Code, string)

func overGRPC(t *testing.T, s *apptest.Server, token string) walkClient {
	conn := s.Conn(t, token)
	return func(t *testing.T, rpc walkRPC, request string) (codes.Code, string) {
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
			_ = stream.SendMsg(message) // a refusal is read below
		}
		require.NoError(t, stream.CloseSend())

		var answer strings.Builder
		for {
			message := newMessage(t, rpc.Output())
			if err := stream.RecvMsg(message); errors.Is(err, io.EOF) {
				return codes.OK, answer.String()
			} else if err != nil {
				return status.Code(err), protojson.Format(status.Convert(err).Proto())
			}
			if file, ok := message.(*httpbody.HttpBody); ok {
				answer.Write(file.GetData())
			} else {
				answer.WriteString(protojson.Format(message))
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

func overREST(_ *testing.T, s *apptest.Server, token string) walkClient {
	return func(t *testing.T, rpc walkRPC, request string) (codes.Code, string) {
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
		var answer string
		if rpc.IsStreamingClient() {
			httpStatus, answer = postFile(t, s, token, path)
		} else {
			httpStatus, answer = s.REST(t, token, verb, path, body)
		}
		if httpStatus == http.StatusOK {
			return codes.OK, answer
		}
		require.NotContains(t, answer, "UNKNOWN_ROUTE", "%s %s", verb, path)
		var refusal struct{ Code codes.Code }
		require.NoError(t, json.Unmarshal([]byte(answer), &refusal), answer)
		return refusal.Code, answer
	}
}

func postFile(t *testing.T, s *apptest.Server, token, path string) (httpStatus int, answer string) {
	t.Helper()
	form := "--part\r\nContent-Disposition: form-data; name=file; filename=walk.csv\r\n\r\n" + uploadedFile + "\r\n--part--\r\n"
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
