package server

import (
	"errors"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// A prefetchStream receives the first message before the gateway sends the status 200. A stream that fails at its start
// therefore gets an HTTP error status, as a unary call does.
type prefetchStream struct {
	grpc.ClientStream
	method string
	first  proto.Message
}

func (s *prefetchStream) Header() (metadata.MD, error) {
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
		if isDownload(s.method) {
			if err := restClaim(s.Context()).takeBytes(restDownloadBytes); err != nil {
				return nil, err
			}
		}
		s.first = first
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return s.ClientStream.Header()
}

func (s *prefetchStream) RecvMsg(into any) error {
	message, ok := into.(proto.Message)
	if s.first == nil || !ok {
		return s.ClientStream.RecvMsg(into)
	}
	proto.Merge(message, s.first)
	s.first = nil
	return nil
}
