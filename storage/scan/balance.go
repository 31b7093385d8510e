package scan

// minPieceRows keeps a piece's own work well above that of the pages which it shares with its neighbours.
const minPieceRows = 1 << 16

// Balance cuts the last splits ever smaller, so that the workers end together: a piece is about half of one worker's
// share of the rows that are left. Earlier splits stay whole, since a page that straddles a cut is decompressed twice.
func Balance(splits []Split, workers int) []Split {
	if workers <= 1 {
		return splits
	}
	most := int64(2 * workers)
	var left int64
	for _, split := range splits {
		left += split.Rows()
	}
	balanced := make([]Split, 0, len(splits))
	for _, split := range splits {
		pieces := min(split.Rows()/max(left/most, minPieceRows), most)
		balanced = append(balanced, Divide(split, int(pieces))...)
		left -= split.Rows()
	}
	return balanced
}

// Divide cuts a split into up to n, if it is Divisible.
func Divide(split Split, n int) []Split {
	if divisible, ok := split.(Divisible); ok && n > 1 {
		return divisible.Divide(n)
	}
	return []Split{split}
}
