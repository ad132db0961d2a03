package fitness

import "cmp"

// ClickHouse partitions scorecards by the month of their date, and never replaces or purges a version that is in another
// partition. So a campaign and its scorecards remember their first date, and ClickHouse gets only that one.

// SetDate corrects the campaign's date.
func (c *Campaign) SetDate(date Date) {
	if date != c.Date {
		c.FirstDate, c.Date = c.PartitionDate(), date
	}
}

// PartitionDate returns the date under which ClickHouse stores the campaign's scorecards.
func (c *Campaign) PartitionDate() Date { return cmp.Or(c.FirstDate, c.Date) }

// SetDate gives the scorecard its campaign's current date.
func (c *Scorecard) SetDate(date Date) {
	if date != c.Date {
		c.FirstDate, c.Date = c.PartitionDate(), date
	}
}

// PartitionDate returns the date under which ClickHouse stores every version of the scorecard.
func (c *Scorecard) PartitionDate() Date { return cmp.Or(c.FirstDate, c.Date) }
