package derive

// UseSmallBatches sets the size of a batch, and the functions that run just before and after a batch's commit.
func (s *Service) UseSmallBatches(cards int, beforeCommit, afterCommit func() error) {
	s.cardsPerBatch, s.beforeCommit, s.afterCommit = cards, beforeCommit, afterCommit
}
