import { rowCount, type SparseMatrix, transpose } from "../../dist/sparse/csr.js";

const STEPS = 12;

function multiply(matrix: SparseMatrix, vector: Float64Array): Float64Array {
  const { offsets, columns, values } = matrix;
  const product = new Float64Array(rowCount(matrix));
  for (let row = 0; row < product.length; row++) {
    let sum = 0;
    for (let at = offsets[row]; at < offsets[row + 1]; at++) sum += values[at] * vector[columns[at]];
    product[row] = sum;
  }
  return product;
}

function dot(left: Float64Array, right: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < left.length; i++) sum += left[i] * right[i];
  return sum;
}

/** Adds `factor` times `source` to `target`, in place. */
function add(target: Float64Array, source: Float64Array, factor: number): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
  return target;
}

/**
 * A function that minimises ‖design · w − targets‖² + penalty · ‖w − prior‖², by conjugate gradients on the normal
 * equations, with a Jacobi preconditioner.
 */
export function ridgeSolver(
  design: SparseMatrix,
  penalty: number,
): (targets: Float64Array, prior: Float64Array) => Float64Array {
  const transposed = transpose(design);
  const squares = { ...transposed, values: transposed.values.map((value) => value ** 2) };
  const diagonal = multiply(squares, new Float64Array(rowCount(design)).fill(1)).map((sum) => sum + penalty);
  return (targets, prior) => {
    const weights = prior.slice();
    const residual = multiply(transposed, add(targets.slice(), multiply(design, prior), -1));
    let direction: Float64Array = new Float64Array(weights.length);
    for (let step = 0, before = 1; step < STEPS; step++) {
      const scaled = residual.map((value, i) => value / diagonal[i]);
      const size = dot(residual, scaled);
      direction = add(scaled, direction, size / before);
      const image = add(multiply(transposed, multiply(design, direction)), direction, penalty);
      const length = size / dot(direction, image);
      add(weights, direction, length);
      add(residual, image, -length);
      before = size;
    }
    return weights;
  };
}
