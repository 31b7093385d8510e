package web

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tarn-sql/tarn/server/internal/journal"
)

// These are in pixels, but for the two in characters. statement.html places the text within a box.
const (
	boxWidth, boxGap   = 300, 20
	bareHeight         = 56 // of a box without lines
	lineHeight, rowGap = 16, 24
	margin             = 2
	barWidth           = boxWidth - 24
	headingWidth       = 35
	lineWidth          = 41

	maxLines = 3
	// hotShare of a plan's time makes an operator stand out.
	hotShare = 0.25
)

// picture is a plan laid out as a tree, whose rows flow upwards.
type picture struct {
	Width, Height, BoxWidth, BarWidth int
	Boxes                             []box
	Edges                             []edge
	Partial                           bool

	operators []journal.Operator
	total     time.Duration // zero while times are not known
}

type box struct {
	X, Y, Height     int
	Heading, Tooltip string
	Lines            []line
	Rows, Time       string
	Bar              int
	Hot              bool
}

type line struct {
	Y    int
	Text string
}

type edge struct {
	Path  string
	Width float64
}

// draw puts above a plan a box for what became of its rows, since writing them often takes the most time.
func draw(plan journal.Plan, timed bool) picture {
	p := picture{BoxWidth: boxWidth, BarWidth: barWidth, Partial: plan.Partial, Width: margin}
	output := journal.Operator{Title: "Send or write", Inputs: []int{0}, Rows: plan.Operators[0].Rows, Time: plan.Delivering}
	p.operators = slices.Concat(plan.Operators, []journal.Operator{output})
	if timed {
		for _, o := range p.operators {
			p.total += o.Time
		}
	}
	p.place(output, margin)
	p.Width += margin - boxGap
	return p
}

// place gives each leaf a column of its own and centres an operator above its inputs. It returns the operator's x.
func (p *picture) place(o journal.Operator, y int) int {
	b := p.boxOf(o)
	b.X, b.Y = p.Width, y
	bottom := y + b.Height
	p.Height = max(p.Height, bottom+margin)
	var below []int
	for _, input := range o.Inputs {
		below = append(below, p.place(p.operators[input], bottom+rowGap))
	}
	if len(below) == 0 {
		p.Width += boxWidth + boxGap
	} else {
		b.X = (below[0] + below[len(below)-1]) / 2
	}
	for i, x := range below {
		p.Edges = append(p.Edges, edge{
			Path:  fmt.Sprintf("M%d %d v%d H%d V%d", x+boxWidth/2, bottom+rowGap, -rowGap/2, b.X+boxWidth/2, bottom),
			Width: 1 + math.Round(math.Log10(1+float64(p.operators[o.Inputs[i]].Rows)))/2,
		})
	}
	p.Boxes = append(p.Boxes, b)
	return b.X
}

func (p *picture) boxOf(o journal.Operator) box {
	b := box{Heading: o.Title, Rows: count(o.Rows) + " rows"}
	if o.Rows == 1 {
		b.Rows = "1 row"
	}
	texts := slices.Collect(strings.Lines(o.Details))
	if o.Files > 0 {
		texts = append(texts, fmt.Sprintf("read %s of %s files", count(o.Files-o.SkippedFiles), count(o.Files)))
	}
	b.Tooltip = o.Title
	if o.Details != "" {
		b.Tooltip += "\n" + o.Details
	}
	if o.PeakMemory > 0 {
		b.Tooltip += "\nheld at most " + size(o.PeakMemory)
	}
	if verb, rest, _ := strings.Cut(o.Title, " "); len(o.Title) > headingWidth {
		b.Heading, texts = verb, slices.Insert(texts, 0, rest)
	}
	b.Heading = excerpt(headingWidth, b.Heading)
	if len(texts) > maxLines { // a scan's columns say the least
		texts = slices.Delete(texts, 1, 1+len(texts)-maxLines)
	}
	for i, text := range texts {
		b.Lines = append(b.Lines, line{Y: (i + 1) * lineHeight, Text: excerpt(lineWidth, text)})
	}
	b.Height = bareHeight + len(b.Lines)*lineHeight
	if p.total > 0 {
		share := float64(o.Time) / float64(p.total)
		b.Time, b.Bar, b.Hot = fmt.Sprintf("%s · %.0f%%", duration(o.Time), 100*share), int(share*barWidth), share >= hotShare
	}
	return b
}
