package imagefile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"dorsal/internal/base/fileio"
	"dorsal/ops"
)

const npyMagic = "\x93NUMPY"

// The three entries of the Python dictionary that heads a .npy file. Writers differ in order, quotes and spaces.
var (
	npyType    = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([^'"]*)['"]`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\sL,]*)\)`)
	digits     = regexp.MustCompile(`\d+`)
)

// IsNPY reports whether path names a NumPy array.
func IsNPY(path string) bool { return extension(path) == ".npy" }

// decodeNPY reads an array of rows by columns, in the format that numpy.lib.format describes.
func decodeNPY(file *io.SectionReader) (image.Image, Header, error) {
	dictionary, err := readNPYDictionary(file)
	if err != nil {
		return nil, Header{}, err
	}
	dtype := npyType.FindStringSubmatch(dictionary)
	fortran := npyFortran.FindStringSubmatch(dictionary)
	shape := npyShape.FindStringSubmatch(dictionary)
	if dtype == nil || fortran == nil || shape == nil {
		return nil, Header{}, errors.New("is not a NumPy array of plain numbers; write it with numpy.save")
	}
	size, err := planeSize(shape[1])
	if err != nil {
		return nil, Header{}, err
	}
	t, order, err := parseNPYType(dtype[1])
	if err != nil {
		return nil, Header{}, err
	}
	if int64(size.X*size.Y*t.bytes()) > file.Size() {
		return nil, Header{}, errCutShort
	}
	s := newSamples(size, 1, t)
	if _, err := io.ReadFull(file, s.pix); err != nil {
		return nil, Header{}, errCutShort
	}
	toBigEndian(s.pix, t.bytes(), order)
	if fortran[1] == "True" {
		columns := s.pix
		width := t.bytes()
		s = newSamples(size, 1, t)
		for x := range s.W {
			copySamples(s.from(x, 0, 0), s.W*width, columns[x*s.H*width:], width, s.H, width)
		}
	}
	return s, Header{Stored: size, Orientation: Upright}, nil
}

// readNPYDictionary leaves the file at the first value.
func readNPYDictionary(file *io.SectionReader) (string, error) {
	const longest = 1 << 16
	var head [len(npyMagic) + 2]byte
	if _, err := io.ReadFull(file, head[:]); err != nil || !strings.HasPrefix(string(head[:]), npyMagic) {
		return "", errors.New("is not a NumPy array; write it with numpy.save")
	}
	var length [4]byte
	lengthBytes := len(length)
	if version := head[len(npyMagic)]; version == 1 {
		lengthBytes = 2
	}
	if _, err := io.ReadFull(file, length[:lengthBytes]); err != nil {
		return "", errCutShort
	}
	n := binary.LittleEndian.Uint32(length[:])
	if n > longest {
		return "", errors.New("is not a NumPy array of plain numbers; write it with numpy.save")
	}
	dictionary := make([]byte, n)
	if _, err := io.ReadFull(file, dictionary); err != nil {
		return "", errCutShort
	}
	return string(dictionary), nil
}

// planeSize allows the axes of length 1 that tensors carry for a batch or a channel.
func planeSize(tuple string) (image.Point, error) {
	var shape []int
	for _, number := range digits.FindAllString(tuple, -1) {
		n, _ := strconv.Atoi(number) // too many digits give the greatest int, which is over the limit
		shape = append(shape, n)
	}
	axes := shape
	for len(axes) > 2 && axes[0] == 1 {
		axes = axes[1:]
	}
	if len(axes) == 3 && axes[2] == 1 {
		axes = axes[:2]
	}
	if len(axes) != 2 {
		return image.Point{}, fmt.Errorf("the array's shape is %v; a map is rows by columns", shape)
	}
	return image.Pt(axes[1], axes[0]), checkSize(axes[1], axes[0])
}

// parseNPYType reads a type such as "<f4".
func parseNPYType(dtype string) (sampleType, binary.ByteOrder, error) {
	var order binary.ByteOrder = binary.LittleEndian
	if strings.HasPrefix(dtype, ">") {
		order = binary.BigEndian
	}
	kinds := map[byte]sampleKind{'b': unsigned, 'u': unsigned, 'i': signed, 'f': float}
	switch code := strings.TrimLeft(dtype, "<>|="); code {
	case "b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8":
		return sampleType{kinds[code[0]], 8 * int(code[1]-'0')}, order, nil
	}
	return sampleType{}, nil, fmt.Errorf("values of type %q cannot be read; save them as float32", dtype)
}

// WriteNPY saves a map exactly, as float32 rows by columns, whole or not at all.
func WriteNPY(path string, m ops.Map) error {
	const preamble = npyMagic + "\x01\x00\x76\x00" // version 1.0, then a header that ends at byte 128
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", m.H, m.W)
	return fileio.Write(path, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s%-117s\n", preamble, header)
		row := make([]byte, 4*m.W) // binary.Write would allocate one each time, and make a call for each value
		for y := 0; y < m.H && err == nil; y++ {
			for x, v := range m.Row(y) {
				binary.LittleEndian.PutUint32(row[4*x:], math.Float32bits(v))
			}
			_, err = w.Write(row)
		}
		return err
	})
}
