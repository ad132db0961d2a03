package server_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	pb "github.com/fitledger/fitledger/api/fitledger/v1"
	"github.com/fitledger/fitledger/internal/testing/apptest"
)

func namesByBand(names []*pb.BandName) map[string]string {
	byBand := map[string]string{}
	for _, name := range names {
		byBand[name.GetBand()] = name.GetName() + " " + name.GetNameZh()
	}
	return byBand
}

func TestBandsHaveNames(t *testing.T) {
	s := apptest.New(t)
	standards := pb.NewStandardServiceClient(s.Admin)
	definition, err := os.ReadFile("../examples/club-standard.yaml")
	require.NoError(t, err)
	definition = append(definition, "band_names:\n  gold: {name: Gold, name_zh: 金奖}\n"...)
	club, err := standards.CreateStandard(t.Context(), &pb.CreateStandardRequest{Definition: string(definition)})
	require.NoError(t, err)
	assert.Equal(t, "Gold 金奖", namesByBand(club.GetBandNames())["gold"])
	_, err = standards.CreateStandard(t.Context(), &pb.CreateStandardRequest{Definition: strings.Replace(string(definition), "  gold:", "  tin:", 1)})
	require.ErrorContains(t, err, `"tin" is not a band`)

	campaign := s.Campaign(t, "2025-10-01")
	card := s.Import(t, campaign, s.School(t, "A", ""), apptest.Boy(1))[0]
	result, err := pb.NewResultServiceClient(s.Admin).GetResult(t.Context(), &pb.GetResultRequest{DataId: int64(card.Result(apptest.Item("bmi")))})
	require.NoError(t, err)
	assert.Equal(t, []string{"normal", "Normal", "正常"}, []string{result.GetBand(), result.GetBandName(), result.GetBandNameZh()})

	reports := pb.NewReportServiceClient(s.Admin)
	_, err = reports.RefreshReport(t.Context(), &pb.RefreshReportRequest{CampaignId: int32(campaign)})
	require.NoError(t, err)
	report, err := reports.GetReport(t.Context(), &pb.GetReportRequest{CampaignId: int32(campaign), Item: "bmi", IncludeDistribution: true})
	require.NoError(t, err)
	assert.Equal(t, "Normal 正常", namesByBand(report.GetBandNames())["normal"])
}
