package server

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"mime"
	"slices"
	"strings"
	"unicode"

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
)

const (
	dispositionHeader = "content-disposition"
	chunkBytes        = 64 << 10
)

// The content types of downloads.
const (
	csvContentType  = "text/csv; charset=utf-8"
	xlsxContentType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
)

// sendDownload streams the output of write as a file called filename. If write fails within the first 64 KiB, the
// client gets a normal error. If it fails later, a REST client's connection is aborted.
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
	if err := buffered.Flush(); err != nil || body.sentAny {
		return err
	}
	return stream.Send(&httpbody.HttpBody{ContentType: contentType})
}

// setFilename sets the Content-Disposition header. It replaces unsafe characters, because filename can contain user
// input.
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
	sentAny     bool
}

func (w *bodyWriter) Write(p []byte) (written int, err error) {
	for chunk := range slices.Chunk(p, chunkBytes) {
		// gRPC may still read a message after Send returns.
		if err := w.stream.Send(&httpbody.HttpBody{ContentType: w.contentType, Data: bytes.Clone(chunk)}); err != nil {
			return written, err
		}
		w.sentAny = true
		written += len(chunk)
	}
	return written, nil
}
