/** Facts as bytes: the number of reference cells, the cells themselves, then all else as JSON. */
import type { FileFacts } from "../languages/facts.ts";

export function packFacts({ references, ...rest }: FileFacts): Uint8Array<ArrayBuffer> {
  const json = JSON.stringify(rest);
  const offset = 4 + references.byteLength;
  const bytes = Buffer.allocUnsafeSlow(offset + Buffer.byteLength(json));
  const cells = new Int32Array(bytes.buffer, 0, 1 + references.length);
  cells[0] = references.length;
  cells.set(references, 1);
  bytes.write(json, offset);
  return bytes;
}

export function unpackFacts(packed: Uint8Array): FileFacts {
  const bytes = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
  // A copy, because the bytes may not be aligned.
  const cells = (start: number, end: number): Int32Array =>
    new Int32Array(new Uint8Array(bytes.subarray(start, end)).buffer);
  const offset = 4 + 4 * cells(0, 4)[0]!;
  return { references: cells(4, offset), ...JSON.parse(bytes.toString("utf8", offset)) };
}
