/** Runs `work` for each call, but once for all the calls that come while it is running. */
export function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let next: Promise<void> | undefined;
  const run = (): Promise<void> => {
    next = undefined;
    return (running = work().finally(() => (running = undefined)));
  };
  return () => next ?? (running ? (next = running.then(run, run)) : run());
}
