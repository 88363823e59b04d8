// Writes the images that the tests read.

import {deflateSync} from 'node:zlib';

const fromBase64 = text => new Uint8Array(Buffer.from(text, 'base64'));

/** The quadrants at 16 × 8 from Basis Universal's encoder, with the yellow one half clear. */
export const QUADRANTS_KTX2 = {
  ETC1S: fromBase64(
    'q0tUWCAyMLsNChoKAAAAAAEAAAAQAAAACAAAAAAAAAAAAAAAAQAAAAEAAAABAAAAaAAAADwAAACkAAAAJAAAAMgA' +
      'AAAAAAAAnAAAAAAAAABkAQAAAAAAAAYAAAAAAAAAAAAAAAAAAAA8AAAAAAAAAAIAOACjAQIAAwMAAAgIAAAAAAAA' +
      'AAA/AAAAAAAAAAAA/////0AAPw8AAAAAAAAAAP////8fAAAAS1RYd3JpdGVyAEJhc2lzIFVuaXZlcnNhbCAyLjUw' +
      'AAAGAAMANgAAAA0AAAAxAAAAAAAAAAAAAAAAAAAABAAAAAQAAAACAAAAIMDUAAEAAEAAhi8Mk8ULYEoAAAAAAADJ' +
      'DogAogAIAAAAQKYjOQCmAAAAAACCIGqI6U8NwfYDVFVVVQUAAACoqqqqAjTAhAABAAAAEDSiI4EFwAQAAQAAAAjk' +
      'QgRMCBgAABAEYNNHgSYYADMAAAAAAABIAQK6gC8APQM='
  ),
  UASTC: fromBase64(
    'q0tUWCAyMLsNChoKAAAAAAEAAAAQAAAACAAAAAAAAAAAAAAAAQAAAAEAAAACAAAAaAAAACwAAACUAAAAJAAAAAAA' +
      'AAAAAAAAAAAAAAAAAAC4AAAAAAAAADIAAAAAAAAAgAAAAAAAAAAsAAAAAAAAAAIAKACmAQIAAwMAABAAAAAAAAAA' +
      'AAB/AwAAAAAAAAAA/////x8AAABLVFh3cml0ZXIAQmFzaXMgVW5pdmVyc2FsIDIuNTAAACi1L/0ggE0BANgXGQXl' +
      'P8jGAAUZ5T8w2QX5PzAmAxkZBTC1dgAFAAA0YCkgrJkTvIAL'
  )
};

/** From OpenEXR's own encoder: 32 × 16 halves, whose red rises every 8 columns and green every 4 rows. */
export const STEPS_EXR = {
  PIZ: fromBase64(
    'di8xAQIAAABjaGFubmVscwBjaGxpc3QANwAAAEIAAQAAAAAAAAABAAAAAQAAAEcAAQAAAAAAAAABAAAAAQAAAFIA' +
      'AQAAAAAAAAABAAAAAQAAAABjb21wcmVzc2lvbgBjb21wcmVzc2lvbgABAAAABGRhdGFXaW5kb3cAYm94MmkAEAAA' +
      'AAAAAAAAAAAAHwAAAA8AAABkaXNwbGF5V2luZG93AGJveDJpABAAAAAAAAAAAAAAAB8AAAAPAAAAbGluZU9yZGVy' +
      'AGxpbmVPcmRlcgABAAAAAHBpeGVsQXNwZWN0UmF0aW8AZmxvYXQABAAAAAAAgD9zY3JlZW5XaW5kb3dDZW50ZXIA' +
      'djJmAAgAAAAAAAAAAAAAAHNjcmVlbldpbmRvd1dpZHRoAGZsb2F0AAQAAAAAAIA/dHlwZQBzdHJpbmcADQAAAHNj' +
      'YW5saW5laW1hZ2UAXgEAAAAAAAAAAAAABQIAAIAHhgcBAAEAAQAB9gEAAAAAAAAAAAEAvwEAABEBAAAAAAAABEEF' +
      '////////////////////////////////////////////////////////////////////////////////////////' +
      '////////////////////////////////////////////////////////////////////////////////////////' +
      '////////////////////////////////////////////////////////////////////////////////////////' +
      '////////////////////////////////////////////////////////////////////////////////////////' +
      '////////////////////////////////////////////////////////////////////////////////////////' +
      '////////////////////////////////////////////////////////////////////////////////////////' +
      '//////////////////////////////////////////////////////////8NECFAH//jD/w9xf/8oW5/v9/sLMf/' +
      '/OFuf7/f7CzD/f4P7D/w8wA='
  ),
  DWAA: fromBase64(
    'di8xAQIAAABjaGFubmVscwBjaGxpc3QANwAAAEIAAQAAAAAAAAABAAAAAQAAAEcAAQAAAAAAAAABAAAAAQAAAFIA' +
      'AQAAAAAAAAABAAAAAQAAAABjb21wcmVzc2lvbgBjb21wcmVzc2lvbgABAAAACGRhdGFXaW5kb3cAYm94MmkAEAAA' +
      'AAAAAAAAAAAAHwAAAA8AAABkaXNwbGF5V2luZG93AGJveDJpABAAAAAAAAAAAAAAAB8AAAAPAAAAbGluZU9yZGVy' +
      'AGxpbmVPcmRlcgABAAAAAHBpeGVsQXNwZWN0UmF0aW8AZmxvYXQABAAAAAAAgD9zY3JlZW5XaW5kb3dDZW50ZXIA' +
      'djJmAAgAAAAAAAAAAAAAAHNjcmVlbldpbmRvd1dpZHRoAGZsb2F0AAQAAAAAAIA/dHlwZQBzdHJpbmcADQAAAHNj' +
      'YW5saW5laW1hZ2UAXgEAAAAAAAAAAAAAvAIAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACMCAAAAAAAAMwAAAAAA' +
      'AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACoAAAAAAAAABgAAAAAAAAAAAAAAAAAAAAOAFIAFAFHACQBQgA0AQAA' +
      'AAAP/wAAxQEAAFACAAAAAAAAD////////////////////////////////////rhP////////////////////////' +
      '//////+4F//////vF/+Rf///////////////////////////////////////////////////////////////////' +
      '////////////////////////////////////////////////////////////////////////////////////////' +
      '////////////////////////////////////////////////////////////////////////////////////////' +
      '//////////////////////////////7AT///9A////////////////////URP///////////////////////////' +
      '////////////////////////////////////////////////////////////////////////////////////////' +
      '////////////////////////////////////////////////////////////////////////////////////////' +
      '///BD+D8D8EFaYHilWHHWLTlWmB4pVhx1i05VpgeKVYcdYtOVaYHilWHHWLTlWmB4pVhx1i05VpgeKVYcdYtOVaY' +
      'HilWHHWLTlWmB4pVhx1i05V4XmNubGxqA+L3Dg4MBxwMHhgcSJggwMDQcKIBAm42NzU2NzY2lDG2NTPUVLACAACe' +
      'FKY='
  )
};

/** Runs where a byte repeats, and literals between them. */
function packPlane(bytes) {
  const packed = [];
  for (let at = 0; at < bytes.length; ) {
    let run = 1;
    while (run < 127 && bytes[at + run] === bytes[at]) run++;
    const literals = bytes.slice(at, at + 3);
    packed.push(...(run > 2 ? [128 + run, bytes[at]] : [literals.length, ...literals]));
    at += run > 2 ? run : literals.length;
  }
  return packed;
}

/** `rows` hold texels of four bytes. */
export function hdrFile(
  rows,
  {isPacked = true, size = `-Y ${rows.length} +X ${rows[0].length}`} = {}
) {
  const pack = row => [
    [2, 2, row.length >> 8, row.length & 255],
    [0, 1, 2, 3].flatMap(plane => packPlane(row.map(texel => texel[plane])))
  ];
  const header = `#?RADIANCE\n# A comment\nFORMAT=32-bit_rle_rgbe\n\n${size}\n`;
  return Buffer.concat([
    Buffer.from(header),
    Buffer.from((isPacked ? rows.map(pack) : rows).flat(2))
  ]);
}

/** `rows` hold RGB floats, which are stored a row a chunk with ZIP. */
export function exrFile(rows, [width, height] = [rows[0].length, rows.length]) {
  const text = value => Buffer.from(`${value}\0`);
  const integers = (...values) => Buffer.from(Int32Array.from(values).buffer);
  const attribute = (name, type, value) => [text(name), text(type), integers(value.length), value];
  const channels = [...'BGR'].flatMap(name => [text(name), integers(2, 0, 1, 1)]);
  const header = Buffer.concat([
    integers(20000630, 2),
    ...attribute('channels', 'chlist', Buffer.concat([...channels, text('')])),
    ...attribute('compression', 'compression', Buffer.of(2)),
    ...attribute('dataWindow', 'box2i', integers(0, 0, width - 1, height - 1)),
    ...attribute('lineOrder', 'lineOrder', Buffer.of(0)),
    text('')
  ]);
  const chunks = rows.map((row, y) => {
    const planes = Float32Array.from(
      [2, 1, 0].flatMap(channel => row.map(texel => texel[channel]))
    );
    const raw = new Uint8Array(planes.buffer);
    const split = Uint8Array.from(
      [0, 1].flatMap(odd => [...raw.filter((_, at) => at % 2 === odd)])
    );
    const zipped = deflateSync(split.map((byte, at) => (at ? byte - split[at - 1] + 128 : byte)));
    const stored = zipped.length < raw.length ? zipped : raw;
    return Buffer.concat([integers(y, stored.length), stored]);
  });
  const starts = chunks.map(
    (_, y) => header.length + 8 * rows.length + Buffer.concat(chunks.slice(0, y)).length
  );
  return Buffer.concat([header, ...starts.map(start => integers(start, 0)), ...chunks]);
}
