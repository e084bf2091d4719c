// Calls the addon with arguments that are nearly right, in any order. It may throw, and must not crash.
import { sharedArray } from "../../dist/arrays.js";
import { loadAddon } from "../../dist/engine/addon.js";
import { createHits } from "../../dist/engine/engine.js";
import { migrate } from "../../dist/model/migrate.js";
import { decode, readHeader } from "../../dist/storage/container.js";
import { keptModels } from "../model/small-models.js";
import { copyTree, mutate } from "./mutate.js";

const COUNT = 3;
const TOP = 4;
const TERMS = 5;

const sharedFrom = (Type, length, make) => {
  const array = sharedArray(Type, length);
  array.set(Array.from(array, (_, i) => make(i)));
  return array;
};

/** Arrays that C++ must refuse, or keep hold of: the memory of each can go away or is not its own. */
function treacherous(value, dice, mapping) {
  const Type = ArrayBuffer.isView(value) ? value.constructor : Uint32Array;
  const detached = new Type(8);
  structuredClone(detached.buffer, { transfer: [detached.buffer] });
  const throwing = new Proxy({}, { get: () => JSON.parse("{"), has: () => JSON.parse("{") });
  return dice.pick([
    detached,
    new Type(value?.length > 0 && value.length < 1e6 ? value.length : 8),
    new Type(mapping.buffer, 64, 64),
    new Type(new SharedArrayBuffer(512, { maxByteLength: 4096 })),
    new DataView(new SharedArrayBuffer(64)),
    throwing,
    Symbol("odd"),
    10n,
  ]);
}

export async function prepare() {
  const { Mapping, Searcher, kernels } = loadAddon();
  const paths = keptModels();

  return (dice, describe) => {
    const path = dice.pick(paths);
    const mapping = new Mapping(path, dice.pick([false, true]));
    const { weights } = migrate(decode(mapping.buffer), readHeader(mapping.buffer).version).classifier;
    const index = weights.index ?? { matrix: weights.matrix };
    const calls = {
      map: [path, dice.pick([false, true])],
      join: [mapping.id],
      create: [copyTree(index), dice.pick(kernels)],
      bind: [
        {
          offsets: sharedFrom(Uint32Array, COUNT + 1, (i) => i * TERMS),
          rows: sharedFrom(Uint32Array, COUNT * TERMS, () => dice.below(index.matrix.offsets.length - 1)),
          weights: sharedFrom(Float32Array, COUNT * TERMS, () => dice.below(100) / 50),
        },
        createHits(COUNT, TOP),
      ],
      search: [COUNT, TOP, dice.pick([0, 8]), 1, 0.5, Infinity],
    };
    const { rows } = calls.bind[0];
    if (dice.below(16) === 0) calls.bind[1].scores = new Float32Array(rows.buffer);
    describe(mutate(calls, dice, (value) => treacherous(value, dice, mapping)));

    let searcher;
    let hasSearched = false;
    const readToEnd = (other) => {
      new Uint8Array(other.buffer).at(-1);
      other.close();
    };
    const steps = [
      () => {
        searcher = new Searcher(...calls.create);
      },
      () => searcher.bind(...calls.bind),
      () => {
        searcher.search(...calls.search);
        hasSearched = true;
      },
    ];
    const others = [
      ...steps.slice(1),
      () => readToEnd(new Mapping(...calls.map)),
      () => readToEnd(new Mapping(...calls.join)),
      () => mapping.close(),
      () => searcher.close(),
      () => rows.fill(dice.numberNear(9)),
      () => Searcher.prototype.search.apply(dice.pick([mapping, {}]), calls.search),
      () => Mapping.prototype.close.call(searcher),
    ];
    for (let extra = dice.below(6); extra > 0; extra--)
      steps.splice(dice.pick([steps.length, dice.below(steps.length)]), 0, dice.pick(others));
    for (const step of steps) {
      try {
        step();
      } catch {}
    }
    searcher?.close();
    mapping.close();
    return hasSearched;
  };
}
