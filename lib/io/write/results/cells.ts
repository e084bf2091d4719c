import { languageOfAd, REASONS } from "../../../classify/predictions.js";
import { PATH_SEPARATOR } from "../../../taxonomy/category.js";
import type { Cell } from "../table.js";
import { CATEGORY_COLUMNS } from "./columns.js";
import {
  CONFIDENCE_PLACES,
  describeExplanation,
  type LayoutOptions,
  type Results,
  SCORE_PLACES,
} from "./layout.js";

const NO_CATEGORY = CATEGORY_COLUMNS.map(() => null);

/** Gives a batch's rows as typed cells, in the order of `resultColumns`. */
export function cellLayout(options: LayoutOptions): (results: Results) => Cell[][] {
  const { top, category, codeSchemes = [], explain } = options;
  const cache = new Map<number, { names: Cell[]; codes: Cell[] }>();
  const noCodes = codeSchemes.map(() => null);

  function cellsOf(node: number) {
    let cells = cache.get(node);
    if (!cells) {
      const { id, path, codes } = category(node);
      cells = {
        names: [id || null, path.join(PATH_SEPARATOR)],
        codes: codeSchemes.map((scheme) => codes?.[scheme] ?? null),
      };
      cache.set(node, cells);
    }
    return cells;
  }

  return ({ batch, predictions, firstRow }) =>
    Array.from({ length: predictions.count }, (_, index) => {
      const { nodes, scores, confidences, reasons, secondOpinions, explanations } = predictions;
      const found = predictions.found[index];
      const first = index * predictions.top;
      const row: Cell[] = [firstRow + index, batch.ids?.[index] || null];
      for (let rank = 0, slot = first; rank < top; rank++, slot++) {
        if (rank < found) {
          row.push(...cellsOf(nodes[slot]).names);
          row.push(round(scores[slot], SCORE_PLACES), round(confidences[slot], CONFIDENCE_PLACES));
        } else row.push(...NO_CATEGORY);
        if (rank === 0) row.push(found === 0 ? REASONS[reasons[index]] : null);
      }
      row.push(...(found > 0 ? cellsOf(nodes[first]).codes : noCodes));
      if (options.hasLanguages) row.push(languageOfAd(predictions, index) ?? null);
      if (secondOpinions) row.push(String(secondOpinions[index] === 1));
      if (explain) row.push((explanations?.[index] && describeExplanation(explanations[index])) || null);
      if (batch.cells) for (const text of batch.cells[index]) row.push(text || null);
      return row;
    });
}

function round(value: number, places: number): number {
  return Math.round(value * 10 ** places) / 10 ** places;
}
