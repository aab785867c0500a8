const HEADER_END = 33;
const METRES_PER_INCH = 0.0254;

/** Adds the chunk that gives a PNG its size in print, after the header's. */
export function withResolution(png: Uint8Array, dpi: number): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(png.length + 21);
  const chunk = new DataView(whole.buffer, HEADER_END);
  whole.set(png.subarray(0, HEADER_END));
  chunk.setUint32(0, 9);
  whole.set(new TextEncoder().encode('pHYs'), HEADER_END + 4);
  for (const offset of [8, 12]) chunk.setUint32(offset, Math.round(dpi / METRES_PER_INCH));
  chunk.setUint8(16, 1);
  chunk.setInt32(17, crc32(whole.subarray(HEADER_END + 4, HEADER_END + 17)));
  whole.set(png.subarray(HEADER_END), HEADER_END + 21);
  return whole;
}

/** Browsers offer no such checksum, and neither do early releases of Node 20. */
function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}
