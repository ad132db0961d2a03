package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"google.golang.org/genproto/googleapis/api/httpbody"
	"google.golang.org/grpc"
)

// writeOutput calls write with the file at path, or with standard output if path is empty. If write fails, no partial
// file is left, and an existing regular file is unchanged.
func (r *runner) writeOutput(path string, write func(io.Writer) error) error {
	if path == "" {
		return write(r.Stdout)
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		// Renaming would replace a symlink, pipe or device, so write to it directly.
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
