package unzstd

import "math/bits"

// The three fields of a sequence, in the order of their tables.
const (
	literalLength = iota
	offset
	matchLength
	fields
)

// How a block gives each table.
const (
	predefined = iota
	oneSymbol
	described
	repeated
)

const (
	tableSize  = 1 << 9
	maxSymbols = 53
	// maxOffsetBits keeps the extra bits of a sequence within one load. It allows matches 32 MiB back.
	maxOffsetBits = 24
)

// state is an entry of an FSE table: the value that it stands for, and the way to the next state.
type state struct {
	nextBits, valueBits uint8
	next                uint16 // counted from the start of the first table
	value               uint32
}

// code is what the format fixes for one field.
type code struct {
	symbols            []state // with only their values
	maxLog, defaultLog int
	defaultCounts      []int16
}

var codes = [fields]code{
	literalLength: {
		symbols: lengthSymbols(0, 16, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
		maxLog:  9, defaultLog: 6,
		defaultCounts: []int16{
			4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1,
		},
	},
	offset: {
		symbols: offsetSymbols(),
		maxLog:  8, defaultLog: 5,
		defaultCounts: []int16{1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1},
	},
	matchLength: {
		symbols: lengthSymbols(3, 32, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
		maxLog:  9, defaultLog: 6,
		defaultCounts: []int16{
			1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
			1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1,
		},
	},
}

// lengthSymbols gives the first lengths a symbol each, and the others a symbol for each range of so many bits.
func lengthSymbols(length uint32, exact int, ranges ...uint8) (symbols []state) {
	for _, width := range append(make([]uint8, exact), ranges...) {
		symbols = append(symbols, state{value: length, valueBits: width})
		length += 1 << width
	}
	return symbols
}

// offsetSymbols gives 1 to 3 for the repeats, and a new offset plus 4. That is one more than the format adds,
// and leaves room for the repeats to move up by one where a sequence has no literals.
func offsetSymbols() []state {
	symbols := []state{{value: 1}, {value: 2, valueBits: 1}}
	for width := uint8(2); width <= maxOffsetBits; width++ {
		symbols = append(symbols, state{value: 1<<width + 1, valueBits: width})
	}
	for len(symbols) < 32 {
		symbols = append(symbols, state{value: 1<<32 - 1}) // before the start of any page
	}
	return symbols
}

func (d *decoder) readTable(in *input, field, mode int) bool {
	code := &codes[field]
	switch mode {
	case repeated:
		return d.hasTable[field]
	case predefined:
		d.buildTable(field, code.defaultLog, code.defaultCounts)
	case oneSymbol:
		var counts [256]int16
		symbol := in.number(1)
		counts[symbol] = 1
		if symbol >= len(code.symbols) {
			return false
		}
		d.buildTable(field, 0, counts[:symbol+1])
	case described:
		var buffer [maxSymbols]int16
		counts := buffer[:len(code.symbols)]
		log, ok := readCounts(in, counts, code.maxLog)
		if !ok {
			return false
		}
		d.buildTable(field, log, counts)
	}
	d.hasTable[field] = true
	return true
}

// readCounts reads how many of a table's 2^log states each symbol has. A count of -1 is one state, for a rare symbol.
func readCounts(in *input, counts []int16, maxLog int) (log int, ok bool) {
	position := 0
	read := func(width int) int {
		window := input{rest: in.rest[min(position/8, len(in.rest)):]}
		value := window.number(min(3, len(window.rest))) >> (position % 8)
		position += width
		return value & (1<<width - 1)
	}
	if log = read(4) + 5; log > maxLog {
		return 0, false
	}
	for symbol, left := 0, 1<<log; left > 0; symbol++ {
		if symbol >= len(counts) {
			return 0, false
		}
		// The number is at most left+1, and the small ones save a bit.
		width := bits.Len(uint(left + 1))
		small := 1<<width - 1 - (left + 1)
		number := read(width - 1)
		if number >= small && read(1) == 1 {
			number += 1<<(width-1) - small
		}
		counts[symbol] = int16(number - 1)
		left -= max(number-1, 1-number)
		for skipped := 3; number == 1 && skipped == 3; symbol += skipped {
			skipped = read(2)
		}
	}
	in.bytes((position + 7) / 8)
	return log, !in.short
}

// buildTable takes counts that add up to 2^log.
func (d *decoder) buildTable(field, log int, counts []int16) {
	var symbols [tableSize]uint8
	var ranks [256]uint16
	size := 1 << log
	common := size
	for symbol, count := range counts {
		ranks[symbol] = uint16(count)
		if count < 0 {
			common--
			symbols[common], ranks[symbol] = uint8(symbol), 1
		}
	}
	position, step := 0, size/2+size/8+3
	for symbol, count := range counts {
		for range count {
			symbols[position] = uint8(symbol)
			for position = (position + step) & (size - 1); position >= common; {
				position = (position + step) & (size - 1)
			}
		}
	}
	table, values := d.states[field*tableSize:][:size], codes[field].symbols
	for i, symbol := range symbols[:size] {
		rank := int(ranks[symbol])
		ranks[symbol]++
		width := uint8(log+1-bits.Len(uint(rank))) & 15
		table[i] = values[symbol]
		table[i].nextBits, table[i].next = width, uint16(field*tableSize+rank<<width-size)
	}
	d.logs[field] = log
}
