package quality

// MiscountCached adds n to every cached count, so that a test can tell which answers come from the cache.
func (s *Service) MiscountCached(n int) {
	for _, key := range s.counts.Keys() {
		cached, _ := s.counts.Peek(key)
		cached.findings += n
		s.counts.Add(key, cached)
	}
}
