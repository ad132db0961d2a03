package server

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"slices"
	"strings"
	"unicode"

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoregistry"
)

const (
	dispositionHeader = "content-disposition"
	chunkBytes        = 64 << 10
)

// The types of the files that can be downloaded.
const (
	csvContentType  = "text/csv; charset=utf-8"
	xlsxContentType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
)

// sendDownload streams what write writes, as a file to be saved under filename. An error before the
// first 64 KiB is an ordinary one. After that, REST breaks the connection.
func sendDownload(stream grpc.ServerStreamingServer[httpbody.HttpBody], filename, contentType string,
	write func(io.Writer) error,
) error {
	if err := setFilename(stream.Context(), filename); err != nil {
		return err
	}
	body := &bodyWriter{stream: stream, contentType: contentType}
	buffered := bufio.NewWriterSize(body, chunkBytes)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil || body.begun {
		return err
	}
	return stream.Send(&httpbody.HttpBody{ContentType: contentType})
}

// setFilename names the file that an RPC answers with. The name may hold users' text.
func setFilename(ctx context.Context, filename string) error {
	safe := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(`"*/:<>?\|%`, r) {
			return '_'
		}
		return r
	}, strings.TrimLeft(filename, ". "))
	disposition := mime.FormatMediaType("attachment", map[string]string{"filename": safe})
	return grpc.SetHeader(ctx, metadata.Pairs(dispositionHeader, disposition))
}

type bodyWriter struct {
	stream      grpc.ServerStreamingServer[httpbody.HttpBody]
	contentType string
	begun       bool
}

func (w *bodyWriter) Write(p []byte) (written int, err error) {
	for piece := range slices.Chunk(p, chunkBytes) {
		// gRPC may still read a message after Send returns.
		if err := w.stream.Send(&httpbody.HttpBody{ContentType: w.contentType, Data: bytes.Clone(piece)}); err != nil {
			return written, err
		}
		w.begun = true
		written += len(piece)
	}
	return written, nil
}

// A peekingStream waits for the first message before the gateway commits to answering 200. A stream
// that fails at its start is then refused just as a unary call is.
type peekingStream struct {
	grpc.ClientStream
	method string
	first  proto.Message
}

func (s *peekingStream) Header() (metadata.MD, error) {
	method, err := findMethod(s.method)
	if err != nil {
		return nil, err
	}
	output, err := protoregistry.GlobalTypes.FindMessageByName(method.Output().FullName())
	if err != nil {
		return nil, err
	}
	first := output.New().Interface()
	switch err := s.ClientStream.RecvMsg(first); {
	case err == nil:
		s.first = first
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return s.ClientStream.Header()
}

func (s *peekingStream) RecvMsg(into any) error {
	message, ok := into.(proto.Message)
	if s.first == nil || !ok {
		return s.ClientStream.RecvMsg(into)
	}
	proto.Merge(message, s.first)
	s.first = nil
	return nil
}
