/**
 * - `format`: not a `.clusters` file.
 * - `version`: written in a newer version of the format.
 * - `truncated`, `corrupt`: bytes are missing or wrong.
 * - `changed`: the file was replaced after it was opened.
 * - `limit`: past one of the format's limits.
 * - `missing`: the file, or a part of it, is not there.
 * - `unavailable`: the disk, the network or the server failed.
 */
export type ClusterFileErrorCode =
  'format' | 'version' | 'truncated' | 'corrupt' | 'changed' | 'limit' | 'missing' | 'unavailable';

export class ClusterFileError extends Error {
  override readonly name = 'ClusterFileError';
  readonly code: ClusterFileErrorCode;

  constructor(code: ClusterFileErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
