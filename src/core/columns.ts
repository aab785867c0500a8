const float = new Float64Array(1);
const words = new Int32Array(float.buffer);

/** The hash of some codes, from that of all but the last. */
export function hashWith(hash: number, code: number): number {
  float[0] = code;
  hash = Math.imul(hash ^ words[1], 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 15) ^ words[0], 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

export function copyInto<Column extends Float64Array | Int32Array | Uint8Array>(
  larger: Column,
  column: Column,
): Column {
  larger.set(column);
  return larger;
}
