package server

import (
	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/fitness"
	"github.com/fitledger/fitledger/internal/platform/apperr"
	"github.com/fitledger/fitledger/internal/platform/pagetoken"
	"github.com/fitledger/fitledger/internal/reports"
)

// reportPage selects one page of a report. An export uses pages that are larger than the API allows.
type reportPage struct {
	token string
	size  int
	// err is set if the requested size is invalid.
	err error
}

func reportPageOf(req pageRequest) reportPage {
	size, err := pagetoken.Size(req.GetPageSize())
	return reportPage{req.GetPageToken(), size, err}
}

type campaignReportRequest interface {
	GetCampaignId() int32
	GetFilter() *pb.ReportFilter
}

// request builds the service's request for this page. queryOf returns the query that the report's page tokens are valid
// for.
func (p reportPage) request(req campaignReportRequest, queryOf func(reports.Request) pagetoken.Query) (reports.Request, pagetoken.Query, error) {
	filter, filterErr := reportFilterOf(req.GetFilter())
	request := reports.Request{Campaign: fitness.CampaignID(req.GetCampaignId()), Filter: filter, PageSize: p.size}
	query := queryOf(request)
	err := apperr.First(filterErr, p.err, query.Read(p.token, (*reportPosition)(&request.From)))
	return request, query, err
}

func nextReportToken(query pagetoken.Query, next *reports.Position) string {
	if next == nil {
		return ""
	}
	return query.Token(reportPosition(*next))
}
