import { AggregatorRegistry, type Registry } from "prom-client";

/** The metrics of one process. */
export type Report = Awaited<ReturnType<Registry["getMetricsAsJSON"]>>;

/** The registry that `aggregate` makes holds each metric as the plain object that a report has. */
const sum = (reports: Report[]) => AggregatorRegistry.aggregate(reports).getMetricsAsArray() as Report;

/**
 * The metrics of a cluster, whose counters never go down. A worker and those that replace it have one slot, so
 * the terms of a sum keep their order, and rounding cannot lower it either.
 */
export class Totals {
  private readonly slots: { dead: Report; live: Report }[];

  constructor(count: number) {
    this.slots = Array.from({ length: count }, () => ({ dead: [], live: [] }));
  }

  update(slot: number, report: Report): void {
    this.slots[slot].live = report;
  }

  /** Keeps the counters and histograms that a dead worker last reported. */
  retire(slot: number): void {
    const { dead, live } = this.slots[slot];
    this.slots[slot] = { dead: sum([dead, live]).filter(({ type }) => String(type) !== "gauge"), live: [] };
  }

  /** In Prometheus's format. */
  text(): Promise<string> {
    return AggregatorRegistry.aggregate(this.slots.map(({ dead, live }) => sum([dead, live]))).metrics();
  }
}
