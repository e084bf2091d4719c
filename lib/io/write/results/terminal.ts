import { REASONS } from "../../../classify/predictions.js";
import { PATH_SEPARATOR } from "../../../taxonomy/category.js";
import { textAt } from "../../../text/text-batch.js";
import { printable } from "../escape.js";
import { describeExplanation, type Layout, type LayoutOptions } from "./layout.js";

export const AD_WIDTH = 36;

/** A table for people. Its widths are fixed, as rows are printed before the later ones are read. */
export function terminalLayout({ category }: LayoutOptions): Layout {
  return {
    head: () => line("row", "ad", "score", "confidence", "category"),

    row(out, { batch, predictions, firstRow }, index) {
      const row = String(firstRow + index);
      const id = batch.ids?.[index];
      const ad = shorten((id === undefined ? "" : `${id}: `) + textAt(batch.texts, index));
      const mark = predictions.secondOpinions?.[index] ? " (second opinion)" : "";
      if (predictions.found[index] === 0)
        out.text(line(row, ad, "", "", `(${REASONS[predictions.reasons[index]]})${mark}`));
      for (let rank = 0; rank < predictions.found[index]; rank++) {
        const slot = index * predictions.top + rank;
        const score = predictions.scores[slot].toFixed(3);
        const confidence = predictions.confidences[slot].toFixed(2);
        const path = category(predictions.nodes[slot]).path.join(PATH_SEPARATOR);
        out.text(
          rank === 0 ? line(row, ad, score, confidence, path + mark) : line("", "", score, confidence, path),
        );
      }
      const explanation = predictions.explanations?.[index];
      if (explanation) out.text(line("", "", "", "", `because of ${describeExplanation(explanation)}`));
    },
  };
}

function line(row: string, ad: string, score: string, confidence: string, category: string): string {
  const cells = [
    row.padStart(5),
    ad.padEnd(AD_WIDTH),
    score.padStart(6),
    confidence.padStart(10),
    printable(category),
  ];
  return `${cells.join("  ")}\n`;
}

export function shorten(text: string): string {
  const characters = [...printable(text.slice(0, AD_WIDTH * 4)).trim()];
  return (characters.length > AD_WIDTH ? [...characters.slice(0, AD_WIDTH - 1), "…"] : characters).join("");
}
