//go:build unix

package disk

import "golang.org/x/sys/unix"

var fullErrors = []error{unix.ENOSPC, unix.EDQUOT, unix.EFBIG}

func measure(dir string) (Space, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(dir, &stat)
	block := int64(stat.Bsize) //nolint:unconvert // its type differs between systems
	return Space{Free: int64(stat.Bavail) * block, Total: int64(stat.Blocks) * block}, err
}
