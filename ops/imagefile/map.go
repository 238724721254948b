package imagefile

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"dorsal/internal/base/fileio"
	"dorsal/ops"
)

const npyMagic = "\x93NUMPY"

// IsNPY reports whether path names a NumPy array.
func IsNPY(path string) bool { return extension(path) == ".npy" }

// ReadMap returns the values of a .npy file of rows by columns, or a
// picture's (r + g + b)/3 in 0..1.
func ReadMap(path string) (m ops.Map, err error) {
	if IsNPY(path) {
		err = withFile(path, func(file *io.SectionReader) error {
			m, err = decodeNPY(bufio.NewReaderSize(file, 1<<16))
			return err
		})
		return m, err
	}
	im, err := Read(path)
	if err != nil {
		return m, err
	}
	m = ops.NewMap(im.W, im.H)
	for i := range m.Pix {
		m.Pix[i] = float32(int(im.R[i])+int(im.G[i])+int(im.B[i])) / (3 * 0xffff)
	}
	return m, nil
}

// decodeNPY leaves the header to the library, which would take missing values for zeros.
func decodeNPY(r io.Reader) (ops.Map, error) {
	file, err := npy.NewReader(r)
	if err != nil {
		return ops.Map{}, fmt.Errorf("is not a NumPy array (%w); write it with numpy.save", err)
	}
	layout := file.Header.Descr
	size, err := planeSize(layout.Shape)
	if err != nil {
		return ops.Map{}, err
	}
	dtype := strings.Trim(layout.Type, `'"`)
	width, value := numberReader(dtype)
	if value == nil {
		return ops.Map{}, fmt.Errorf("values of type %q cannot be read; save them as float32", dtype)
	}
	m := ops.NewMap(size.X, size.Y)
	lines, length, lineStep, step := m.H, m.W, m.W, 1
	if layout.Fortran {
		lines, length, lineStep, step = m.W, m.H, 1, m.W
	}
	raw := make([]byte, length*width)
	for line := range lines {
		if _, err := io.ReadFull(r, raw); err != nil {
			return ops.Map{}, errCutShort
		}
		for i := range length {
			m.Pix[line*lineStep+i*step] = value(raw[i*width:])
		}
	}
	if i := slices.IndexFunc(m.Pix, func(v float32) bool { return v-v != 0 }); i >= 0 {
		return ops.Map{}, fmt.Errorf("row %d, column %d holds %v; a map's values must be finite as float32", i/m.W, i%m.W, m.Pix[i])
	}
	return m, nil
}

// planeSize allows the axes of length 1 that tensors carry for a batch or a channel.
func planeSize(shape []int) (image.Point, error) {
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

// numberReader returns the width of a NumPy type such as "<f4" and its decoder, or nil.
func numberReader(dtype string) (int, func([]byte) float32) {
	var order binary.ByteOrder = binary.LittleEndian
	if strings.HasPrefix(dtype, ">") {
		order = binary.BigEndian
	}
	switch strings.TrimLeft(dtype, "<>|=") {
	case "f4":
		return 4, func(b []byte) float32 { return math.Float32frombits(order.Uint32(b)) }
	case "f8":
		return 8, func(b []byte) float32 { return float32(math.Float64frombits(order.Uint64(b))) }
	case "u1", "b1":
		return 1, func(b []byte) float32 { return float32(b[0]) }
	case "i1":
		return 1, func(b []byte) float32 { return float32(int8(b[0])) }
	case "u2":
		return 2, func(b []byte) float32 { return float32(order.Uint16(b)) }
	case "i2":
		return 2, func(b []byte) float32 { return float32(int16(order.Uint16(b))) }
	case "u4":
		return 4, func(b []byte) float32 { return float32(order.Uint32(b)) }
	case "i4":
		return 4, func(b []byte) float32 { return float32(int32(order.Uint32(b))) }
	case "u8":
		return 8, func(b []byte) float32 { return float32(order.Uint64(b)) }
	case "i8":
		return 8, func(b []byte) float32 { return float32(int64(order.Uint64(b))) }
	}
	return 0, nil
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
