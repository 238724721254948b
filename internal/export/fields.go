package export

import (
	"encoding/json"
	"strconv"

	"dorsal/internal/base/lists"
	"dorsal/lang"
)

// A field is one setting of a calibration or a class, as Python and JSON write it.
type field struct{ name, python, json string }

func numberField(name string, v float64) field { return field{name, number(v).text, number(v).text} }

func calibrationFields(c *lang.Calibration) []field {
	return []field{
		numberField("gain", c.Gain), numberField("bias", c.Bias), numberField("threshold", c.Threshold),
		numberField("spacing", c.Spacing), numberField("valley", c.Valley), numberField("extent", c.Extent),
	}
}

func classFields(p *lang.Program) [][]field {
	return lists.Map(p.Classes(), func(c lang.Class) []field {
		fillHoles := field{"fill_holes", "False", "false"}
		if c.FillHoles {
			fillHoles = field{"fill_holes", "True", "true"}
		}
		return []field{
			{"name", strconv.Quote(c.Name), string(must(json.Marshal(c.Name)))},
			numberField("number", float64(c.Number)),
			numberField("least_area", c.LeastArea),
			fillHoles,
			numberField("threshold", c.Threshold),
		}
	})
}
