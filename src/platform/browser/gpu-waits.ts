/** A browser waits for its GPU process at no cost to the page. */
export function waitForGpu<Result>(work: Promise<Result>): Promise<Result> {
  return work;
}
