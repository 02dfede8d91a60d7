package fileschema

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"

	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// ORC's numbers for its codecs.
const (
	orcNone   = 0
	orcZlib   = 1
	orcSnappy = 2
	orcLZ4    = 4
	orcZstd   = 5
)

// maxInflated is the most that one of ORC's chunks can hold, and here also a whole footer.
const maxInflated = 8 << 20

var errInflatesTooFar = beyondReader("its footer is larger than %d MiB", maxInflated>>20)

// inflateORC joins chunks, each after three bytes that hold its length and whether it is stored as it is.
func inflateORC(chunks []byte, codec uint64) (plain []byte, err error) {
	if codec == orcNone {
		return chunks, nil
	}
	const headerLength = 3
	for len(chunks) > 0 {
		if len(chunks) < headerLength {
			return nil, damaged("its footer is cut short")
		}
		header := int(chunks[0]) | int(chunks[1])<<8 | int(chunks[2])<<16
		chunks = chunks[headerLength:]
		if header>>1 > len(chunks) || header>>1 == 0 {
			return nil, damaged("its footer is cut short")
		}
		chunk := chunks[:header>>1]
		chunks = chunks[len(chunk):]
		if header&1 == 0 {
			chunk, err = inflateChunk(chunk, codec)
		}
		switch {
		case errors.Is(err, ErrBeyondReader):
			return nil, err
		case err != nil:
			return nil, damaged("its footer cannot be decompressed: %v", err)
		case len(plain)+len(chunk) > maxInflated:
			return nil, errInflatesTooFar
		}
		plain = append(plain, chunk...)
	}
	return plain, nil
}

func inflateChunk(chunk []byte, codec uint64) ([]byte, error) {
	switch codec {
	case orcZlib:
		return io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(chunk)), maxInflated+1))
	case orcSnappy:
		if length, err := snappy.DecodedLen(chunk); err == nil && length > maxInflated {
			return nil, errInflatesTooFar
		}
		return snappy.Decode(nil, chunk)
	case orcLZ4:
		const bestRatio = 255
		plain := make([]byte, min(bestRatio*len(chunk), maxInflated))
		length, err := lz4.UncompressBlock(chunk, plain)
		return plain[:length], err
	case orcZstd:
		decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxInflated))
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		plain, err := decoder.DecodeAll(chunk, nil)
		if errors.Is(err, zstd.ErrDecoderSizeExceeded) || errors.Is(err, zstd.ErrWindowSizeExceeded) {
			return nil, errInflatesTooFar
		}
		return plain, err
	}
	return nil, beyondReader("its footer is compressed with another codec than ZLIB, Snappy, LZ4 or Zstandard")
}
