package fileio

// Peek calls read, which may open the paths without making inputs of them.
// It is for looking at a file to decide whether it may be replaced.
func Peek(paths []string, read func()) {
	var unknown []string
	guard.Lock()
	for _, path := range paths {
		if key := Identity(path); guard.inputs[key] == nil {
			unknown = append(unknown, key)
		}
	}
	guard.Unlock()

	read()

	guard.Lock()
	defer guard.Unlock()
	for _, key := range unknown {
		delete(guard.inputs, key)
	}
}
