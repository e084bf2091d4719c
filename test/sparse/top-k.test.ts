import fc from "fast-check";
import { expect, test } from "vitest";
import { TopK, topKBy } from "../../lib/sparse/top-k.js";

// Few distinct scores, so that ties are common.
const cases = [
  fc.array(fc.integer({ min: -4, max: 4 }), { maxLength: 60, size: "max" }),
  fc.nat(70),
] as const;
const sorted = (scores, k) =>
  [...scores.keys()].sort((left, right) => scores[right] - scores[left]).slice(0, k);

test("gives what a stable sort gives", () => {
  fc.assert(
    fc.property(...cases, (scores, k) => {
      expect(topKBy([...scores.keys()], (id) => scores[id], k)).toEqual(sorted(scores, k));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test("can be used again, and does not depend on the order of the ids", () => {
  const best = new TopK();
  fc.assert(
    fc.property(...cases, (scores, k) => {
      best.reset(k);
      for (let id = scores.length - 1; id >= 0; id--) best.push(id, scores[id]);
      expect(best.sort().ids.slice(0, best.size)).toEqual(sorted(scores, k));
    }),
    { seed: 4, numRuns: 300 },
  );
});
