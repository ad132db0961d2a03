package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"
)

// output has write fill the file at path or, without a path, standard output.
// A failure leaves no part of a file behind, and keeps the one that was there.
func (in *invocation) output(path string, write func(io.Writer) error) error {
	if path == "" {
		return write(in.Stdout)
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		// A link, pipe or device is to be written through, not replaced.
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// receiveFile copies a download to w.
func receiveFile(stream grpc.ServerStreamingClient[httpbody.HttpBody], w io.Writer) error {
	for {
		chunk, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			_, err = w.Write(chunk.GetData())
		}
		if err != nil {
			return err
		}
	}
}
