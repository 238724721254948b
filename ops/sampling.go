package ops

import "math"

// byArea averages the inputs that each output covers.
func byArea(in, out int, scale float64) axis {
	a := make(axis, out)
	most := int(min(scale, float64(in))) + 2
	all := make([]float32, 0, out*most)
	exact := make([]float64, most)
	for j := range a {
		lo := float64(float64(j) * scale)
		hi := min(float64(float64(j+1)*scale), float64(in))
		first := min(int(lo), in-1)
		weights := exact[:max(int(math.Ceil(hi))-first, 1)]
		for i := range weights {
			weights[i] = max(min(hi, float64(first+i+1))-max(lo, float64(first+i)), 1e-30)
		}
		for _, w := range normalised(weights) {
			all = append(all, float32(w))
		}
		a[j] = band{first, all[len(all)-len(weights):]}
	}
	return a
}

// linear interpolates between the centres of the inputs, and repeats those at the ends.
func linear(in, out int, scale float64) axis {
	a := make(axis, out)
	all := make([][2]float32, out)
	for j := range a {
		at := min(max(float64((float64(j)+0.5)*scale)-0.5, 0), float64(in-1))
		first := int(at)
		share := at - float64(first)
		all[j] = [2]float32{float32(1 - share), float32(share)}
		a[j] = (band{first, all[j][:]})
		if share == 0 {
			a[j].weights = all[j][:1]
		}
	}
	return a
}

func resampling(in, out int, scale float64) axis {
	if scale > 1 {
		return byArea(in, out, scale)
	}
	return linear(in, out, scale)
}
