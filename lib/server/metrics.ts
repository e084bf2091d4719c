/** Each series of the Prometheus text format, with its value. The samples of several processes add up. */
export type Samples = [series: string, value: number][];

const FAMILIES = {
  adtopic_requests_total: ["counter", "Requests answered, by route and status."],
  adtopic_request_duration_seconds: ["histogram", "From a whole request to its answer, queueing included."],
  adtopic_ads_classified_total: ["counter", "Ads classified."],
  adtopic_queued_requests: ["gauge", "Large requests that are arriving, waiting or running."],
  adtopic_model_swaps_total: ["counter", "New versions of the model file that a process took into service."],
  adtopic_model_rejections_total: ["counter", "New versions of the model file that a process refused."],
  adtopic_processes: ["gauge", "Processes that answer requests."],
  process_resident_memory_bytes: ["gauge", "Resident memory of those processes."],
  process_cpu_seconds_total: ["counter", "Processor time of those processes."],
};

const BOUNDS = [0.00005, 0.00025, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, Number.POSITIVE_INFINITY];

/** Plain numbers, since a request costs too little to afford looking labels up. */
class RouteMetrics {
  readonly statuses = new Map<number, number>();
  readonly buckets = new Float64Array(BOUNDS.length);
  seconds = 0;

  record(status: number, seconds: number, requests = 1): void {
    this.statuses.set(status, (this.statuses.get(status) ?? 0) + requests);
    let bucket = 0;
    while (seconds > BOUNDS[bucket]) bucket++;
    this.buckets[bucket] += requests;
    this.seconds += requests * seconds;
  }
}

export class Metrics {
  ads = 0;
  queued = 0;
  swaps = 0;
  rejections = 0;
  private readonly routes = new Map<string, RouteMetrics>();

  /** `route` is one of the server's own, never a path that a client made up. */
  of(route: string): RouteMetrics {
    const metrics = this.routes.get(route) ?? new RouteMetrics();
    this.routes.set(route, metrics);
    return metrics;
  }

  samples(): Samples {
    const { user, system } = process.cpuUsage();
    const samples: Samples = [
      ["adtopic_ads_classified_total", this.ads],
      ["adtopic_queued_requests", this.queued],
      ["adtopic_model_swaps_total", this.swaps],
      ["adtopic_model_rejections_total", this.rejections],
      ["adtopic_processes", 1],
      ["process_resident_memory_bytes", process.memoryUsage.rss()],
      ["process_cpu_seconds_total", (user + system) / 1e6],
    ];
    for (const [name, { statuses, buckets, seconds }] of this.routes) {
      const route = `route="${name}"`;
      for (const [status, count] of statuses)
        samples.push([`adtopic_requests_total{${route},status="${status}"}`, count]);
      let count = 0;
      BOUNDS.forEach((bound, bucket) => {
        count += buckets[bucket];
        const le = Number.isFinite(bound) ? bound : "+Inf";
        samples.push([`adtopic_request_duration_seconds_bucket{${route},le="${le}"}`, count]);
      });
      samples.push([`adtopic_request_duration_seconds_sum{${route}}`, seconds]);
      samples.push([`adtopic_request_duration_seconds_count{${route}}`, count]);
    }
    return samples;
  }
}

export function formatMetrics(samples: Samples): string {
  const sums = new Map<string, number>();
  for (const [series, value] of samples) sums.set(series, (sums.get(series) ?? 0) + value);
  return Object.entries(FAMILIES)
    .flatMap(([family, [type, help]]) => [
      `# HELP ${family} ${help}\n`,
      `# TYPE ${family} ${type}\n`,
      ...[...sums]
        .filter(([series]) => series.startsWith(family))
        .map(([series, sum]) => `${series} ${sum}\n`),
    ])
    .join("");
}
