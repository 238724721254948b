package eval

// maxListBytes bounds what one loop collects.
const maxListBytes = 2 << 30

// A Bulky value holds pixels.
type Bulky interface {
	Value
	// Without returns an equal value that does not hold the photo in a file, but reads
	// it again when it needs it. It also returns about how many bytes that value holds.
	Without(file string) (Value, int64)
}

// Without implements [Bulky].
func (m Map) Without(string) (Value, int64) { return m, 4 * int64(len(m.Value().Pix)) }

// Without implements [Bulky].
func (im Image) Without(file string) (Value, int64) {
	return Image{im.Released()}, im.Released().HeldBytes()
}

// A keeper makes a loop's results small, and takes their size from so many bytes. It stops when they run out.
type keeper struct{ room int64 }

// value returns what to keep of a result for the item that names a file.
func (k *keeper) value(v Value, file string) Value {
	const valueBytes = 32
	switch k.room -= valueBytes; v := v.(type) {
	case Bulky:
		kept, bytes := v.Without(file)
		k.room -= bytes
		return kept
	case String:
		k.room -= int64(len(v))
	case List:
		for i := 0; i < len(v) && k.room >= 0; i++ {
			v[i] = k.value(v[i], file) // whoever shares the list sees no change
		}
	}
	return v
}
