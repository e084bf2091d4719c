/** Seconds of processor time, which other programs disturb less than they do the clock. */
export function processorTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}
