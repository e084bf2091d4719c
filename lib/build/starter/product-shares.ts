import { sharedArray } from "../../arrays.js";
import { labelMatrix } from "../../classify/training/corpus.js";
import { multiply } from "../../sparse/accumulator.js";
import { transpose } from "../../sparse/csr.js";
import type { TopicSums } from "./topic-sums.js";

/** Added to a row's total, in which a phrase counts up to 1, so that a row that is seen once is not sure. */
const SMOOTHING = 1;
/** Under that of a plain product, since a shop or a bank advertises many things. */
const ADVERTISER_SHARE = 0.6;

/**
 * How surely each row names a product: its largest share in one top-level topic, times the root of the share of its documents that
 * are phrases or names and not ads. Talk is spread over topics, and is found in ads.
 */
export function productShares(starter: TopicSums): Float32Array {
  const { topics, sums, rowTotals, features, lineCounts, phraseCounts, brandCounts } = starter;
  const tops = [...new Set(topics.map(({ path }) => path[0]))];
  const branches = labelMatrix(
    topics.map(({ path }) => [tops.indexOf(path[0])]),
    tops.length,
  );
  const { columns, values } = multiply(transpose(branches), sums);
  const shares = sharedArray(Float32Array, rowTotals.length);
  for (const [at, row] of columns.entries()) {
    const listed = (phraseCounts[row] + brandCounts[row]) / (lineCounts[row] + brandCounts[row]);
    shares[row] = Math.max(shares[row], (Math.sqrt(listed) * values[at]) / (rowTotals[row] + SMOOTHING));
  }
  for (const row of starter.talk) shares[row] = 0;
  return shares.fill(ADVERTISER_SHARE, features.advertiserStart, features.bigramStart);
}
