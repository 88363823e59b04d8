import type {ANARIObject} from './object.ts';

export type Severity = 'error' | 'warning' | 'performance' | 'info';

/** Something the application should know that is no reason to stop rendering. */
export interface Status {
  severity: Severity;
  message: string;
  /** The object that the message is about, if there is one. */
  object?: ANARIObject;
}
