package server

import (
	"encoding/json"

	"github.com/fitledger/fitledger/internal/access/scope"
	"github.com/fitledger/fitledger/internal/fitness"
)

// schoolPosition is a place in a list that goes school by school if the caller has several. It is part of page tokens,
// and so a stored format: [school, id] in such a list, and the bare id in any other.
type schoolPosition[ID ~int32 | ~int64] struct {
	School fitness.SchoolID
	ID     ID
}

// positionIn returns an item's place in a list that was asked for a school, or for none.
func positionIn[ID ~int32 | ~int64](caller scope.Scope, requested, school fitness.SchoolID, id ID) schoolPosition[ID] {
	if requested != 0 || caller.Limit().School != 0 || caller.CheckAll(scope.ListRecords) == nil {
		school = 0
	}
	return schoolPosition[ID]{school, id}
}

func (p schoolPosition[ID]) MarshalJSON() ([]byte, error) {
	if p.School == 0 {
		return json.Marshal(p.ID)
	}
	return json.Marshal([]any{p.School, p.ID})
}

func (p *schoolPosition[ID]) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, &p.ID) == nil {
		return nil
	}
	return json.Unmarshal(text, &[]any{&p.School, &p.ID})
}
