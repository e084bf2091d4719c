// npx tsx bench/few-labels.ts [--validation] [--thorough] [labels a category…]: hF of default builds on the small labelled sets.
import { parseArgs } from "node:util";
import { buildModel, openModel } from "../dist/index.js";
import { mean } from "./fit/optimise.ts";
import { temporary } from "./support/paths.ts";
import { SMALL_SETS, splitSmallSet } from "./support/small-sets.ts";
import { printTable } from "./support/table.ts";

const { values, positionals } = parseArgs({
  options: { validation: { type: "boolean", default: false }, thorough: { type: "boolean" } },
  allowPositionals: true,
});

const { thorough } = values;
const rows = [];
for (const count of positionals.length > 0 ? positionals.map(Number) : [0, 1, 8]) {
  const scores: Record<string, number> = {};
  for (const name of SMALL_SETS) {
    const { taxonomy, training, heldOut } = splitSmallSet(name, count, values.validation);
    const out = temporary("few.model");
    await buildModel({ taxonomy, docs: training, out, thorough });
    const model = openModel(out);
    scores[name] = (await model.evaluate(heldOut, { thorough })).hF;
    model.close();
  }
  const cells = Object.entries({ ...scores, mean: mean(Object.values(scores)) });
  rows.push({ labels: `${count}`, ...Object.fromEntries(cells.map(([name, hF]) => [name, hF.toFixed(3)])) });
}
printTable(`hF on the ${values.validation ? "validation" : "test"} rows`, rows);
