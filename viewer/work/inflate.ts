function fromBase64(content: string): Uint8Array<ArrayBuffer> {
  // Newer browsers have it built in, and several times faster.
  const { fromBase64: builtIn } = Uint8Array as { fromBase64?: typeof fromBase64 };
  if (builtIn) return builtIn(content);
  const text = atob(content);
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

/** The bytes of one piece of a page's file. */
export function inflate(piece: string): Promise<ArrayBuffer> {
  return new Response(new Response(fromBase64(piece)).body?.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}
