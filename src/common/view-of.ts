export function viewOf({buffer, byteOffset, byteLength}: ArrayBufferView): DataView {
  return new DataView(buffer, byteOffset, byteLength);
}
