import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { sharedCopy } from "../../lib/arrays.js";
import { chooseEngine } from "../../lib/engine/choose.js";
import { cosineIndex, cosineSearch } from "../../lib/engine/cosine-index.js";
import { exactSearch } from "../../lib/engine/engine.js";
import { Random } from "../../lib/random.js";
import { MatrixBuilder, transpose } from "../../lib/sparse/csr.js";
import { createVectors, setVector } from "../../lib/sparse/int8-vectors.js";
import { pack, packedValueAt } from "../../lib/sparse/packed-csr.js";
import { Queries } from "../../lib/sparse/queries.js";
import { ENGINES } from "../helpers.js";

const ROWS = 24;
const RUNS = { seed: 11, numRuns: 25 };
// Around the block size, and on both sides of the border between narrow and wide.
const columnCounts = fc.constantFrom(1, 2, 15, 16, 17, 70, 500, 2048, 2049, 3000);
const cases = fc.record({
  seed: fc.nat(),
  columnCount: columnCounts,
  top: fc.constantFrom(1, 3, 8, 16, 17, 40),
});

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const unit = (random) => random.below(2 ** 20) / 2 ** 20;

/** Rows from empty to full. */
function randomRows(random, columnCount, lowest) {
  return times(ROWS, () => {
    const share = [0, 0.02, 0.2, 1][random.below(4)];
    return times(columnCount, () => (unit(random) < share ? Math.fround(lowest + unit(random)) : 0));
  });
}

function matrixOf(rows) {
  const builder = new MatrixBuilder();
  for (const row of rows) {
    for (const [column, value] of row.entries()) if (value !== 0) builder.add(column, value);
    builder.endRow();
  }
  return builder.finish(rows[0].length);
}

function randomQueries(random) {
  const queries = new Queries();
  const entries = times(6, (i) =>
    times(i === 0 ? 0 : 1 + random.below(9), () => [random.below(ROWS), Math.fround(0.01 + unit(random))]),
  );
  for (const query of entries) {
    for (const [row, weight] of query) queries.add(row, weight);
    queries.endQuery();
  }
  return { queries, entries };
}

function search(engine, index, queries, options) {
  const searcher = chooseEngine(engine).searcher(index);
  const { found, columns, scores } = searcher.search(queries, options);
  searcher.close();
  return times(queries.count, (query) =>
    times(found[query], (hit) => [columns[query * options.top + hit], scores[query * options.top + hit]]),
  );
}

const sumOf = (query, rows, column) =>
  query.reduce((sum, [row, weight]) => sum + weight * rows[row][column], 0);

function expectBest(hits, scores, top, tolerance) {
  const best = scores
    .filter((score) => score !== undefined)
    .sort((left, right) => right - left)
    .slice(0, top);
  expect(new Set(hits.map(([column]) => column)).size).toBe(best.length);
  for (const [place, [column, score]] of hits.entries()) {
    expect(Math.abs(score - best[place])).toBeLessThan(tolerance);
    expect(Math.abs(score - scores[column])).toBeLessThan(tolerance);
  }
}

function refinedIndex(random, ranked) {
  const groupCount = 1 + random.below(5);
  const dimensions = 64 * random.below(3);
  const vectorsOf = (count) => {
    const vectors = createVectors(count, dimensions);
    for (let i = 0; i < count; i++)
      setVector(vectors, i, Float32Array.from(times(dimensions, () => (unit(random) - 0.5) / 4)));
    return vectors;
  };
  const run = 1 + random.below(20);
  const reranking = {
    dimensions,
    rowVectors: vectorsOf(ROWS - 4),
    columnVectors: vectorsOf(ranked),
    biases: sharedCopy(Float32Array.from(times(ranked, () => unit(random) - 0.5))),
    groups: sharedCopy(
      Uint32Array.from(times(2 * ranked, (at) => (Math.floor(at / 2 / run) + (at % 2)) % groupCount)),
    ),
  };
  const rows = randomRows(random, ranked + groupCount, -0.4);
  return { rows, index: { matrix: pack(matrixOf(rows)), reranking } };
}

function refinedScores(query, rows, { dimensions, rowVectors, columnVectors, biases, groups }) {
  const cell = (vectors, index, d) =>
    (vectors.scales[index] ?? 0) * (vectors.cells[index * dimensions + d] ?? 0);
  const embedding = times(dimensions, (d) =>
    query.reduce((sum, [row, weight]) => sum + weight * cell(rowVectors, row, d), 0),
  );
  const length = Math.hypot(...embedding) || 1;
  return Array.from(biases, (bias, column) =>
    [column, biases.length + groups[2 * column], biases.length + groups[2 * column + 1]].reduce(
      (score, summed) => score + sumOf(query, rows, summed),
      embedding.reduce((dot, value, d) => dot + (value / length) * cell(columnVectors, column, d), bias),
    ),
  );
}

describe.each(ENGINES)("the $engine engine $kernel", (engine) => {
  test("finds the highest positive sums", () => {
    fc.assert(
      fc.property(cases, ({ seed, columnCount, top }) => {
        const random = new Random(seed);
        const rows = randomRows(random, columnCount, 0.001);
        const { queries, entries } = randomQueries(random);
        const hits = search(engine, cosineIndex(transpose(matrixOf(rows))), queries, exactSearch(top));
        for (const [i, query] of entries.entries())
          expectBest(
            hits[i],
            times(columnCount, (column) => sumOf(query, rows, column) || undefined),
            top,
            1e-4,
          );
      }),
      RUNS,
    );
  });

  test("gives whole scores after reading only the heads of the rows", () => {
    const random = new Random(5);
    const rows = randomRows(random, 3000, 0.001);
    const { queries, entries } = randomQueries(random);
    const index = cosineIndex(transpose(matrixOf(rows)));
    const hits = search(engine, index, queries, cosineSearch(8, 20));
    expect(hits).not.toEqual(search(engine, index, queries, exactSearch(8)));
    expect(hits.flat().length).toBeGreaterThan(20);
    for (const [i, query] of entries.entries()) {
      for (const [column, score] of hits[i]) expect(score).toBeCloseTo(sumOf(query, rows, column), 4);
      expect(hits[i]).toEqual(hits[i].toSorted((left, right) => right[1] - left[1]));
    }
  });

  test("adds groups, biases and dense products", () => {
    fc.assert(
      fc.property(cases, ({ seed, columnCount, top }) => {
        const random = new Random(seed);
        const { rows, index } = refinedIndex(random, columnCount);
        const { queries, entries } = randomQueries(random);
        const hits = search(engine, index, queries, exactSearch(top));
        // The query's dense vector is rounded to bytes.
        for (const [i, query] of entries.entries())
          expectBest(hits[i], query.length ? refinedScores(query, rows, index.reranking) : [], top, 3e-3);
      }),
      { ...RUNS, numRuns: 10 },
    );
  });

  test("puts the smaller column first among equals", () => {
    const queries = new Queries();
    queries.add(0, 1);
    queries.endQuery();
    for (const columnCount of [40, 3000]) {
      const matrix = matrixOf([times(columnCount, (column) => (column % 2) + 1)]);
      expect(search(engine, { matrix }, queries, exactSearch(3))).toEqual([
        [
          [1, 2],
          [3, 2],
          [5, 2],
        ],
      ]);
    }
  });
});

test("every kernel gives the TypeScript engine's very bits, shortcuts and all", () => {
  const shortcuts = fc.record({
    rerankMargin: fc.constantFrom(0, 0.3, 2),
    fullScanThreshold: fc.constantFrom(0, 1, 100),
    margin: fc.constantFrom(0.2, 9),
  });
  fc.assert(
    fc.property(cases, shortcuts, ({ seed, columnCount, top }, options) => {
      const random = new Random(seed);
      const { index } = refinedIndex(random, columnCount);
      const { queries } = randomQueries(random);
      const [expected, ...others] = ENGINES.map((engine) =>
        search(engine, index, queries, { top, postingBudget: 0, ...options }),
      );
      expect(expected[1].length).toBeGreaterThan(0);
      for (const hits of others) expect(hits).toEqual(expected);
    }),
    { ...RUNS, numRuns: 80 },
  );
});

test("packing keeps each value to within half a step", () => {
  const random = new Random(3);
  for (const columnCount of [40, 3000]) {
    const rows = randomRows(random, columnCount, -0.5);
    const packed = pack(matrixOf(rows.slice(0, 5)), matrixOf(rows.slice(5)));
    for (let i = 0; i < 500; i++) {
      const [row, column] = [random.below(ROWS), random.below(columnCount)];
      expect(Math.abs(packedValueAt(packed, row, column) - rows[row][column])).toBeLessThan(0.5 / 65_000);
    }
  }
});
