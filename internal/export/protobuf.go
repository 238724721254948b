package export

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file encodes the messages of onnx.proto that a model needs. The numbers are their fields'.

const (
	irVersion = 8
	opset     = 17
)

// The element types of tensors.
const (
	float32Type = 1
	int64Type   = 7
)

type message []byte

func (m message) number(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) text(field protowire.Number, v string) message { return m.bytes(field, []byte(v)) }

// An attribute is an AttributeProto.
type attribute message

func newAttribute(name string, kind int) message { return message{}.text(1, name).number(20, kind) }

func intAttribute(name string, v int) attribute { return attribute(newAttribute(name, 2).number(3, v)) }

func textAttribute(name, v string) attribute { return attribute(newAttribute(name, 3).text(4, v)) }

func intsAttribute(name string, values ...int) attribute {
	m := newAttribute(name, 7)
	for _, v := range values {
		m = m.number(8, v)
	}
	return attribute(m)
}

// tensorProto returns one with no name yet.
func tensorProto[T float32 | int64](elementType int, values []T, dims []int) (m message) {
	for _, d := range dims {
		m = m.number(1, d)
	}
	return m.number(2, elementType).bytes(9, must(binary.Append(nil, binary.LittleEndian, values)))
}

func valueInfoProto(name string, dims ...int) message {
	var shape message
	for _, d := range dims {
		shape = shape.bytes(1, message{}.number(1, d))
	}
	tensorType := message{}.number(1, float32Type).bytes(2, shape)
	return message{}.text(1, name).bytes(2, message{}.bytes(1, tensorType))
}

// A graphProto grows by nodes and constants.
type graphProto struct{ message }

func (g *graphProto) addNode(opType string, inputs, outputs []string, attributes []attribute) {
	var node message
	for _, input := range inputs {
		node = node.text(1, input)
	}
	for _, output := range outputs {
		node = node.text(2, output)
	}
	node = node.text(3, outputs[0]).text(4, opType)
	for _, a := range attributes {
		node = node.bytes(5, a)
	}
	g.message = g.bytes(1, node)
}

func (g *graphProto) addConstant(name string, tensor message) {
	g.message = g.bytes(5, tensor.text(8, name))
}

// A property is an entry of a model's metadata.
type property struct{ key, value string }

// model returns the ModelProto of a finished graph.
func (g *graphProto) model(name string, input, output message, metadata []property) []byte {
	graph := g.text(2, name).bytes(11, input).bytes(12, output)
	m := message{}.number(1, irVersion).text(2, "dorsal").bytes(7, graph).bytes(8, message{}.number(2, opset))
	for _, p := range metadata {
		m = m.bytes(14, message{}.text(1, p.key).text(2, p.value))
	}
	return m
}
