import { Counter, Gauge, Histogram, Registry } from "prom-client";

export type Metrics = ReturnType<typeof createMetrics>;

/** A `route` label is one of the server's own routes or "other", never a path that a client made up. */
export function createMetrics(queue: ReadonlySet<unknown>) {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name, help, registers: [registry] });
  function gauge(name: string, help: string, read: () => number): void {
    const metric: Gauge = new Gauge({ ...named(name, help), collect: () => metric.set(read()) });
  }

  gauge("adtopic_queued_requests", "Large requests that are arriving, waiting or running.", () => queue.size);
  gauge("adtopic_processes", "Processes that serve requests.", () => 1);
  gauge("process_resident_memory_bytes", "Resident memory of those processes.", process.memoryUsage.rss);
  new Counter({
    ...named("process_cpu_seconds_total", "Processor time of those processes."),
    collect() {
      const { user, system } = process.cpuUsage();
      this.reset();
      this.inc((user + system) / 1e6);
    },
  });
  const labelNames = ["route", "status"];
  return {
    registry,
    requests: new Counter({ ...named("adtopic_requests_total", "Requests served."), labelNames }),
    duration: new Histogram({
      ...named("adtopic_request_duration_seconds", "From a whole request to its response, with queueing."),
      labelNames: ["route"],
      buckets: [0.00005, 0.00025, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5],
    }),
    ads: new Counter(named("adtopic_ads_classified_total", "Ads classified.")),
    swaps: new Counter(named("adtopic_model_swaps_total", "New model files that a process put in service.")),
    rejections: new Counter(named("adtopic_model_rejections_total", "New model files that it refused.")),
  };
}
