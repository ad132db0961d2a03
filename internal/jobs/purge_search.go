package jobs

import (
	"archive/zip"
	"bytes"
	"context"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/fitledger/fitledger/internal/fitness"
)

const (
	// maxSearchBytes limits the memory of a search. Larger content is assumed to contain the student.
	maxSearchBytes = 32 << 20
	piecesPerRead  = 100
)

// search reports whether a file or list without recorded mentions contains one of the student's names or national
// numbers. It skips short ones, which any file contains by chance. It looks inside a workbook.
func (p *purge) search(ctx context.Context, job int64, name string) (bool, error) {
	var terms []string
	for _, alias := range p.aliases {
		terms = append(terms, fitness.FoldText(alias.NationalNo), fitness.FoldText(alias.Name))
	}
	if terms = slices.DeleteFunc(terms, func(term string) bool { return len(term) < fitness.DistinctiveLength }); len(terms) == 0 {
		return false, nil
	}
	var content []byte
	for from, more := int64(0), true; more && len(content) <= maxSearchBytes; from += piecesPerRead {
		pieces, err := p.catalog.JobPieces(ctx, job, name, from, piecesPerRead)
		if err != nil {
			return false, err
		}
		content, more = append(content, bytes.Join(pieces, nil)...), len(pieces) == piecesPerRead
	}
	text, readable := searchableText(content)
	return !readable || slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(text, term) }), nil
}

// searchableText returns folded text. It fails for content that is too large, and for a damaged workbook.
func searchableText(content []byte) (text string, ok bool) {
	if len(content) > maxSearchBytes {
		return "", false
	}
	if !bytes.HasPrefix(content, []byte("PK\x03\x04")) {
		return fitness.FoldText(string(content)), true
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return "", false
	}
	var parts strings.Builder
	for _, file := range archive.File {
		part, err := file.Open()
		if err != nil {
			return "", false
		}
		_, err = io.Copy(&parts, io.LimitReader(part, int64(maxSearchBytes+1-parts.Len())))
		if _ = part.Close(); err != nil || parts.Len() > maxSearchBytes {
			return "", false
		}
	}
	return fitness.FoldText(html.UnescapeString(parts.String())), true
}
