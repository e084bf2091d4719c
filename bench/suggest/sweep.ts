import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Model } from "../../dist/index.js";

const DIST = join(import.meta.dirname, "..", "..", "dist");
const FACTORS = [1, 0.5, 0.75, 1.25, 2];

/**
 * Measures a model with one constant of the library at several multiples of its value, the first being 1, and
 * none above `max`. Each value is patched into a copy of dist/, so that lib/ needs no setting for it.
 */
export async function sweepConstant<Result>(
  modelPath: string,
  [file, name, max = Number.POSITIVE_INFINITY]: readonly [file: string, name: string, max?: number],
  measure: (model: Model) => Result | Promise<Result>,
): Promise<{ value: number; result: Result }[]> {
  const source = readFileSync(join(DIST, file), "utf8");
  const [declaration, current] = source.match(new RegExp(`const ${name} = ([\\d.]+);`)) ?? [];
  if (!declaration) throw new Error(`dist/${file} has no constant ${name}`);
  const values = new Set(FACTORS.map((factor) => Math.min(max, +(factor * Number(current)).toPrecision(4))));
  const points = [];
  const parts = readdirSync(DIST).filter((part) => !/^(?:bundle|sweep-)/.test(part));
  for (const value of values) {
    // Inside the package, where the copy finds the addon and the dependencies.
    const copy = mkdtempSync(join(DIST, "sweep-"));
    try {
      for (const part of parts) cpSync(join(DIST, part), join(copy, part), { recursive: true });
      writeFileSync(join(copy, file), source.replace(declaration, `const ${name} = ${value};`));
      const library: typeof import("../../dist/index.js") = await import(
        pathToFileURL(join(copy, "index.js")).href
      );
      const model = library.openModel(modelPath);
      points.push({ value, result: await measure(model) });
      model.close();
    } finally {
      rmSync(copy, { recursive: true });
    }
  }
  return points;
}

/** A table's row: the current value, which is the first, beside the one that scores highest. It wins ties. */
export function bestOf(constant: string, points: readonly { value: number; result: number }[]) {
  const best = points.reduce((best, point) => (point.result > best.result ? point : best));
  return {
    constant,
    current: String(points[0].value),
    "its score": points[0].result.toFixed(4),
    best: String(best.value),
    "best score": best.result.toFixed(4),
  };
}
