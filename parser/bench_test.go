package parser_test

import (
	"strings"
	"testing"

	"dorsal/lang"
	"dorsal/parser"
)

var manyPrograms = strings.Repeat("(ads p (EVO_O (D_x I_m)) (EVO_C I_m) (EFI (|-| (D_x CM_C) (D_y CM_O))))\n", 10_000)

func BenchmarkParse(b *testing.B) {
	b.SetBytes(int64(len(manyPrograms)))
	for b.Loop() {
		if _, err := parser.Parse("bench", manyPrograms); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	file, err := parser.Parse("bench", manyPrograms)
	for b.Loop() && err == nil {
		_, err = lang.Check(file.Forms, lang.NewScope(nil, nil), nil)
	}
	if err != nil {
		b.Fatal(err)
	}
}

func BenchmarkFormat(b *testing.B) {
	file, err := parser.Parse("bench", manyPrograms)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		lang.Format(file)
	}
}
