// Spoils trees of plain values and typed arrays, such as a model's contents or the addon's arguments.
const TYPES = [Int8Array, Uint8Array, Int32Array, Uint32Array, Float32Array, Float64Array];

const isBranch = (value) => typeof value === "object" && value !== null && !ArrayBuffer.isView(value);

function* placesIn(owner, prefix = "") {
  for (const [key, value] of Object.entries(owner)) {
    yield { owner, key, value, path: prefix + key };
    if (isBranch(value)) yield* placesIn(value, `${prefix}${key}.`);
  }
}

function sharedCopy(array, Type = array.constructor, length = array.length) {
  const copy = new Type(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));
  copy.set(array.subarray(0, length));
  return copy;
}

/** A copy whose branches can be changed. It shares the arrays, which `mutate` never writes to. */
export function copyTree(tree) {
  if (!isBranch(tree)) return tree;
  if (Array.isArray(tree)) return tree.map(copyTree);
  return Object.fromEntries(Object.entries(tree).map(([key, value]) => [key, copyTree(value)]));
}

function spoiledArray(array, dice) {
  const copy = sharedCopy(array);
  const at = dice.below(array.length);
  const other = dice.below(array.length);
  const change = () => {
    copy[at] = dice.numberNear(array[at] ?? 0);
  };
  const changes = [
    change,
    change,
    change,
    () => void copy.copyWithin(at, other, other + 1),
    () => void copy.fill(dice.numberNear(array[at] ?? 0), at, at + dice.below(array.length + 1)),
    () => copy.fill(dice.pick([0, 1, array[at]])),
    () => copy.reverse(),
    () => copy.subarray(dice.below(4)),
    () => sharedCopy(array, undefined, dice.pick([0, at, array.length + 1, 2 * array.length])),
    () => sharedCopy(array, dice.pick(TYPES)),
  ];
  return dice.pick(changes)() ?? copy;
}

/** Changes one to three values in place, and says which. `oddity` gives further values to try in a value's place. */
export function mutate(tree, dice, oddity) {
  const places = [...placesIn(tree)];
  return Array.from({ length: dice.pick([1, 1, 1, 2, 3]) }, () => {
    const { owner, key, value, path } = dice.pick(places);
    const roll = dice.below(16);
    if (roll === 0) owner[key] = oddity(value);
    else if (roll === 1) owner[key] = copyTree(dice.pick(places).value);
    else if (roll > 3 && ArrayBuffer.isView(value)) owner[key] = spoiledArray(value, dice);
    else if (roll > 3 && typeof value === "number") owner[key] = dice.numberNear(value);
    else owner[key] = dice.wrongType();
    return path;
  }).join(", ");
}
