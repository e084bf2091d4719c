import fc from "fast-check";
import { expect, test } from "vitest";
import { fitLogit } from "../../lib/classify/training/conditional-logit.js";
import { TreeSoftmax } from "../../lib/classify/tree-softmax.js";
import { TaxonomyBuilder } from "../../lib/taxonomy/taxonomy-builder.js";

const builder = new TaxonomyBuilder();
for (const top of "ABC")
  for (const middle of "xy") for (const leaf of "123") builder.resolve(`${top} > ${middle} > ${leaf}`);
const { taxonomy } = builder.finish();
const nodes = Uint32Array.from(taxonomy.parents, (_, node) => node);

test("the answer has the largest sum of probability less the threshold along its path", () => {
  const tree = new TreeSoftmax(taxonomy, nodes, 1);
  const candidates = fc.uniqueArray(fc.tuple(fc.nat(taxonomy.size - 1), fc.integer({ min: 0, max: 300 })), {
    selector: ([node]) => node,
    minLength: 1,
    maxLength: 8,
  });
  fc.assert(
    fc.property(candidates, (unsorted) => {
      const hits = unsorted
        .map(([node, score]) => [node, score / 100])
        .sort((left, right) => right[1] - left[1]);
      tree.load(
        { columns: hits.map(([node]) => node), scores: hits.map(([, score]) => score) },
        0,
        hits.length,
      );
      const answer = tree.bestNode(0.4);

      const odds = hits.map(([, score]) => Math.exp(score - hits[0][1]));
      const total = odds.reduce((sum, value) => sum + value);
      for (const node of nodes) {
        const softmax = hits.reduce(
          (sum, [hit], i) => sum + (taxonomy.contains(node, hit) ? odds[i] / total : 0),
          0,
        );
        // Probabilities shrink a little towards the margin.
        expect(Math.abs(tree.subtreeProbability(node) - softmax)).toBeLessThan(0.05);
      }
      const gain = (node) =>
        taxonomy.lineage(node).reduce((sum, above) => sum + tree.subtreeProbability(above) - 0.4, 0);
      expect(gain(answer)).toBeCloseTo(Math.max(...Array.from(nodes, gain)), 9);
    }),
    { seed: 6, numRuns: 200 },
  );
});

test("a logit fit finds the odds in its data, and keeps its prior without any", () => {
  const choices = [1, 1, 1, 0].flatMap((right) => Array(200).fill({ options: [[0], [1]], right }));
  expect(fitLogit(choices, [-4], [1e-6])[0]).toBeCloseTo(Math.log(3), 2);
  expect(fitLogit([], [2, 3], [1, 1])).toEqual([2, 3]);
});
