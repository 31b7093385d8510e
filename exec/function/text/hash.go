package text

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	endian "encoding/binary"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/tarn-sql/tarn/exec/function"
	"github.com/tarn-sql/tarn/exec/function/internal/column"
	"github.com/tarn-sql/tarn/exec/function/internal/signature"
	"github.com/tarn-sql/tarn/sql/decimal"
	"github.com/tarn-sql/tarn/sql/types"
	"github.com/tarn-sql/tarn/storage/vector"
)

var hashes = []function.Function{
	{
		Name: "md5", Usage: "md5(text or binary)", Description: "The MD5 digest in hexadecimal.",
		Example: "left(md5('abc'), 8)", Gives: "90015098", Overloads: ofBytes(digesting(md5.New, inHex), text),
	},
	{
		Name: "sha1", Aliases: []string{"sha"}, Usage: "sha1(text or binary)",
		Description: "The SHA-1 digest in hexadecimal.",
		Example:     "left(sha1('abc'), 8)", Gives: "a9993e36", Overloads: ofBytes(digesting(sha1.New, inHex), text),
	},
	{
		Name: "sha2", Usage: "sha2(text or binary, bits)",
		Description: "The SHA-2 digest of 224, 256, 384 or 512 bits in hexadecimal. 0 means 256.",
		Example:     "left(sha2('abc', 256), 8)", Gives: "ba7816bf", Overloads: ofBytes(sha2, text, count),
	},
	onlyInTrino(rawDigest("md5", "MD5", "90015098", md5.New)),
	onlyInTrino(rawDigest("sha1", "SHA-1", "A9993E36", sha1.New)),
	rawDigest("sha224", "SHA-224", "23097D22", sha256.New224),
	rawDigest("sha256", "SHA-256", "BA7816BF", sha256.New),
	rawDigest("sha384", "SHA-384", "CB00753F", sha512.New384),
	rawDigest("sha512", "SHA-512", "DDAF35A1", sha512.New),
	onlyInTrino(rawDigest("xxhash64", "XXH64", "44BC2CF5", func() hash.Hash { return xxhash.New() })),
	{
		Name: "crc32", Usage: "crc32(text or binary)", Description: "The CRC-32 checksum.",
		Example: "crc32('abc')", Gives: "891568578",
		Overloads: ofBytes(computes(func(r row) int64 { return int64(crc32.ChecksumIEEE(r.Bytes(0))) }), count),
	},
	{
		Name: "xxhash64", Usage: "xxhash64(value, ...)",
		Description: "A bigint hash of the values, the same as Spark's. NULLs do not change it.",
		Example:     "xxhash64(NULL)", Gives: "42",
		Overloads: []function.Overload{{
			Signature: signature.Variadic(signature.Returns(count), hashable), Nulls: function.HandlesNulls,
			Kernel: computes(func(r row) int64 {
				seed := uint64(42)
				for _, arg := range r.Args {
					seed = sparkHash(seededXXHash, arg, r.At, seed)
				}
				return int64(seed)
			}),
		}},
	},
	{
		Name: "hash", Usage: "hash(value, ...)",
		Description: "An integer hash of the values, the same as Spark's. NULLs do not change it.",
		Example:     "hash(NULL)", Gives: "42",
		Overloads: []function.Overload{{
			Signature: signature.Variadic(signature.Returns(types.Integer), hashable), Nulls: function.HandlesNulls,
			Kernel: computes(func(r row) int32 {
				seed := uint64(42)
				for _, arg := range r.Args {
					seed = sparkHash(sparkMurmur, arg, r.At, seed)
				}
				return int32(seed)
			}),
		}},
	},
	{
		Name: "hmac_sha256", Usage: "hmac_sha256(binary, key)", Description: "The HMAC with SHA-256, as bytes.",
		Example: "substr(to_hex(hmac_sha256(to_utf8('a'), to_utf8('k'))), 1, 8)", Gives: "78DA9151",
		Overloads: taking(writes(func(w *writer, r row) {
			d := digester{Hash: hmac.New(sha256.New, r.Bytes(1))}
			w.Bytes(d.of(r.Bytes(0)))
		}), binary, 0, binary, binary),
	},
}

func onlyInTrino(f function.Function) function.Function {
	f.Dialects = function.InTrino
	return f
}

func rawDigest(name, algorithm, start string, create func() hash.Hash) function.Function {
	return function.Function{
		Name: name, Usage: name + "(binary)", Description: "The " + algorithm + " digest as bytes.",
		Example: "substr(to_hex(" + name + "(to_utf8('abc'))), 1, 8)", Gives: start,
		Overloads: taking(digesting(create, (*writer).Bytes), binary, 0, binary),
	}
}

func inHex(w *writer, data []byte) {
	w.Append(2*len(data), func(buffer []byte) []byte { return hex.AppendEncode(buffer, data) })
}

// digester keeps a buffer for the digest, which would otherwise escape for every row.
type digester struct {
	hash.Hash
	digest []byte
}

func (d *digester) of(data []byte) []byte {
	d.Reset()
	_, _ = d.Write(data) // a hash never fails
	d.digest = d.Sum(d.digest[:0])
	return d.digest
}

func digesting(create func() hash.Hash, write func(*writer, []byte)) function.Prepare {
	return func(function.Call) (function.Kernel, error) {
		d := digester{Hash: create()}
		return column.Writing(func(w *writer, r row) { write(w, d.of(r.Bytes(0))) }), nil
	}
}

func sha2(function.Call) (function.Kernel, error) {
	byBits := map[int64]*digester{
		0: {Hash: sha256.New()}, 224: {Hash: sha256.New224()}, 256: {Hash: sha256.New()},
		384: {Hash: sha512.New384()}, 512: {Hash: sha512.New()},
	}
	return column.Writing(func(w *writer, r row) {
		if d := byBits[r.Int(1)]; d != nil {
			inHex(w, d.of(r.Bytes(0)))
		} else {
			w.Fail(invalid("SHA-2 has no digest of %d bits", r.Int(1)))
		}
	}), nil
}

// hashable refuses the types whose bytes in Spark are not known from their values here.
func hashable(t types.Type) (types.Type, bool) {
	ok := t.Kind != types.KindNumeric && t.Kind != types.KindInterval && t.Kind != types.KindMap
	for _, field := range t.Fields {
		_, fieldOK := hashable(field.Type)
		ok = ok && fieldOK
	}
	return t.Known(), ok
}

// sparkHash hashes the bytes that Spark has for a value. Each part of a nested value seeds the next.
func sparkHash(mix func(data []byte, seed uint64) uint64, v *vector.Vector, at int, seed uint64) uint64 {
	switch {
	case v.IsNull(at):
	case v.Layout() == types.LayoutList:
		for element := v.Offsets()[at]; element < v.Offsets()[at+1]; element++ {
			seed = sparkHash(mix, v.Child(0), element, seed)
		}
	case v.Layout() == types.LayoutStruct:
		for i := range v.Type().Fields {
			seed = sparkHash(mix, v.Child(i), at, seed)
		}
	default:
		var buffer [16]byte
		return mix(sparkBytes(buffer[:0], v, at), seed)
	}
	return seed
}

func seededXXHash(data []byte, seed uint64) uint64 {
	var digest xxhash.Digest
	digest.ResetWithSeed(seed)
	_, _ = digest.Write(data) // a hash never fails
	return digest.Sum64()
}

// sparkMurmur is MurmurHash3 of 32 bits, except that each of the last bytes is mixed in as a signed word of its own.
func sparkMurmur(data []byte, seed uint64) uint64 {
	h := uint32(seed)
	for rest := data; len(rest) > 0; {
		word, size := uint32(int8(rest[0])), 1
		if len(rest) >= 4 {
			word, size = endian.LittleEndian.Uint32(rest), 4
		}
		h, rest = bits.RotateLeft32(h^bits.RotateLeft32(word*0xcc9e2d51, 15)*0x1b873593, 13)*5+0xe6546b64, rest[size:]
	}
	h ^= uint32(len(data))
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return uint64(h ^ h>>16)
}

func sparkBytes(buffer []byte, v *vector.Vector, at int) []byte {
	const floatNaN, doubleNaN = 0x7fc00000, 0x7ff8000000000000
	switch v.Layout() {
	case types.LayoutBool:
		return endian.LittleEndian.AppendUint32(buffer, uint32(v.Raw()[at]))
	case types.LayoutInt32:
		return v.Raw()[4*at:][:4]
	case types.LayoutInt64:
		return v.Raw()[8*at:][:8]
	case types.LayoutFloat32:
		if value := vector.Values[float32](v)[at]; !math.IsNaN(float64(value)) {
			return endian.LittleEndian.AppendUint32(buffer, math.Float32bits(value+0)) // adding 0 turns -0 into 0
		}
		return endian.LittleEndian.AppendUint32(buffer, floatNaN)
	case types.LayoutFloat64:
		if value := vector.Values[float64](v)[at]; !math.IsNaN(value) {
			return endian.LittleEndian.AppendUint64(buffer, math.Float64bits(value+0))
		}
		return endian.LittleEndian.AppendUint64(buffer, doubleNaN)
	case types.LayoutInt128:
		value := vector.Values[decimal.Int128](v)[at]
		return value.AppendBigEndian(buffer, value.ByteLen())
	}
	return v.Bytes(at)
}
