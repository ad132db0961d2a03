package fitness

// mergeReading returns the reading that an upload leaves in place of a stored result. kept is set if the stored result
// stays although the upload differs. isRetake says that the upload gives the reading as a retake of whatever is stored.
func mergeReading(current Result, given Reading, isRetake, overwrite bool) (next Reading, kept bool) {
	stored, byHand := current.Reading(), current.Source == FromHand && !overwrite
	givesFirst := given.Retaken() && !given.retakesUnknownTest()
	if given.SameValue(stored) {
		// An equal value is no new retake, because a file of retakes often repeats the other results, and may be sent twice.
		next = stored
		if givesFirst && !stored.Retaken() && !byHand {
			next.Retake = given.Retake
		}
		next.Excuse = given.Excuse.Or(stored.Excuse)
		return next, byHand && next.Excuse != stored.Excuse.Or(given.Excuse)
	}
	retakesStored := given.Status == Measured && stored.attempted() && (isRetake || given.retakesUnknownTest() || (givesFirst && given.First().SameValue(stored)))
	if given.retakesUnknownTest() {
		given.Retake = Retake{}
	}
	switch {
	case retakesStored && !stored.Retaken():
		return given.AsRetakeOf(stored), false
	case retakesStored && overwrite:
		return given.Correcting(stored), false
	case retakesStored:
		// Neither the typo that a person has corrected nor the first result is a second retake.
		return given.AsRetakeOf(stored), byHand || given.SameValue(stored.First())
	case stored.Status == Deferred && given.Status == Measured:
		if stored.Retaken() { // it was the retake that had been deferred
			given = given.Correcting(stored)
		}
		return given, false
	}
	return given, byHand || (stored.Retaken() && !overwrite)
}
