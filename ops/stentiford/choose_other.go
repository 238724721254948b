//go:build !amd64 || purego

package stentiford

func choose(_ string, o Options) method { return gather{m: o.M, slack: o.slack(), match: matchGo} }
