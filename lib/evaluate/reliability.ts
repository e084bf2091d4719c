import { range } from "../arrays.js";
import { type ReliabilityBin, share } from "./evaluation.js";

const BINS = 10;

/** A reliability diagram, and its expected calibration error. */
export class Reliability {
  private readonly counts = new Float64Array(BINS);
  private readonly confidences = new Float64Array(BINS);
  private readonly correct = new Float64Array(BINS);

  add(confidence: number, isCorrect: boolean): void {
    const bin = Math.min(BINS - 1, Math.floor(confidence * BINS));
    this.counts[bin]++;
    this.confidences[bin] += confidence;
    this.correct[bin] += +isCorrect;
  }

  get error(): number {
    const gaps = this.confidences.reduce((sum, total, bin) => sum + Math.abs(total - this.correct[bin]), 0);
    const predictions = this.counts.reduce((sum, count) => sum + count);
    return share(gaps, predictions);
  }

  get bins(): ReliabilityBin[] {
    return range(BINS)
      .filter((bin) => this.counts[bin] > 0)
      .map((bin) => ({
        from: bin / BINS,
        to: (bin + 1) / BINS,
        count: this.counts[bin],
        confidence: this.confidences[bin] / this.counts[bin],
        precision: this.correct[bin] / this.counts[bin],
      }));
  }
}
