import { languageOfAd, REASONS } from "../../../classify/predictions.js";
import { PATH_SEPARATOR } from "../../../taxonomy/category.js";
import { asciiSet, type ByteWriter } from "../byte-writer.js";
import { formatCell } from "../escape.js";
import type { Column } from "../table.js";
import { CATEGORY_COLUMNS, resultColumns } from "./columns.js";
import {
  CONFIDENCE_PLACES,
  cacheByNode,
  describeExplanation,
  type Layout,
  type LayoutOptions,
  SCORE_PLACES,
} from "./layout.js";

/** A cell that starts in `PLAIN_START` and is all `PLAIN` needs no quotes and no escape against formula injection. */
const PLAIN_START = asciiSet(/\w/);
const PLAIN = asciiSet(/[ !#-+\--:<-~]/);

/** Writes a separator, and then a cell. */
export function cellWriter(separator: "," | "\t"): (out: ByteWriter, text: string | undefined) => void {
  const gap = separator.charCodeAt(0);
  return (out, text) => {
    out.byte(gap);
    if (!text || (PLAIN_START[text.charCodeAt(0)] && out.plainText(text, PLAIN))) return;
    out.text(formatCell(text, separator));
  };
}

export function delimitedHead(columns: readonly Column[], separator: "," | "\t"): string {
  return `${columns.map(({ name }) => formatCell(name, separator)).join(separator)}\n`;
}

/** CSV or TSV, with the columns of `resultColumns`. */
export function delimitedLayout(separator: "," | "\t", options: LayoutOptions): Layout {
  const { top, category, codeSchemes = [], hasLanguages, explain } = options;
  const gap = separator.charCodeAt(0);
  const cell = (text = "") => separator + formatCell(text, separator);
  const names = cacheByNode(
    (node) => cell(category(node).id) + cell(category(node).path.join(PATH_SEPARATOR)) + separator,
  );
  const codes = cacheByNode((node) =>
    codeSchemes.map((scheme) => cell(category(node).codes?.[scheme])).join(""),
  );
  const noCategory = Buffer.from(separator.repeat(CATEGORY_COLUMNS.length));
  const noCodes = Buffer.from(separator.repeat(codeSchemes.length));
  const reasonCells = REASONS.map((reason) => Buffer.from(reason));

  const writeCell = cellWriter(separator);

  return {
    head: (header) => delimitedHead(resultColumns(options, header), separator),

    row(out, { batch, predictions, firstRow }, index) {
      const { secondOpinions, explanations } = predictions;
      const found = predictions.found[index];
      const first = index * predictions.top;
      out.integer(firstRow + index);
      writeCell(out, batch.ids?.[index]);
      for (let rank = 0; rank < top; rank++) {
        if (rank < found) {
          out.bytes(names(predictions.nodes[first + rank]));
          out.decimal(predictions.scores[first + rank], SCORE_PLACES);
          out.byte(gap);
          out.decimal(predictions.confidences[first + rank], CONFIDENCE_PLACES);
        } else out.bytes(noCategory);
        if (rank === 0) out.byte(gap);
        if (rank === 0 && found === 0) out.bytes(reasonCells[predictions.reasons[index]]);
      }
      if (codeSchemes.length > 0) out.bytes(found > 0 ? codes(predictions.nodes[first]) : noCodes);
      if (hasLanguages) {
        out.byte(gap);
        out.plainText(languageOfAd(predictions, index) ?? "", PLAIN);
      }
      if (secondOpinions) writeCell(out, String(secondOpinions[index] === 1));
      if (explain) writeCell(out, explanations?.[index] && describeExplanation(explanations[index]));
      if (batch.cells) for (const text of batch.cells[index]) writeCell(out, text);
      out.byte(0x0a);
    },
  };
}
