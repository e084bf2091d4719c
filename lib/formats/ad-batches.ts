import { fillPlaceholders, mayHoldMarkup } from "./ad-markup.js";
import { type AdRows, readAdTable } from "./ad-table.js";
import type { AdBatch, AdOptions } from "./ads.js";
import { encode } from "./encoding.js";
import { type Input, quote } from "./input.js";
import { concatenate, findLineEnds } from "./lines.js";
import { isEmptyCell } from "./rows.js";

/** Reads a table of ads, and gathers the rows that arrive together into one batch. */
export async function* readAdBatches(input: Input, options: AdOptions): AsyncGenerator<AdBatch> {
  let draft = new Draft();
  let kept: string[] | undefined;
  for await (const block of readAdTable(input, options)) {
    if (block.rows.length > 0) {
      if (options.keepColumns) kept ??= [...block.header];
      // The output's header is written with the first batch, and cannot grow.
      for (const name of kept ? block.header.slice(kept.length) : []) {
        input.notice(`not keeping the field ${quote(name)}, which the first records lack`);
      }
      draft.add(block, await encodeTexts(block.texts), kept);
    }
    if (!block.hasMore && draft.ends.length > 0) {
      yield draft.toBatch();
      draft = new Draft();
    }
  }
}

/** One line for each text, without markup. */
async function encodeTexts(texts: string[]): Promise<Lines> {
  let joined = texts.join("\n");
  let plain = texts;
  if (mayHoldMarkup(joined)) {
    const { htmlToText } = await import("./html.js");
    plain = texts.map((text) => (mayHoldMarkup(text) ? htmlToText(fillPlaceholders(text)) : text));
    joined = plain.join("\n");
  }
  const lines = toLines(joined);
  return lines.ends.length === texts.length
    ? lines
    : toLines(plain.map((text) => text.replaceAll("\n", " ")).join("\n"));
}

interface Lines {
  readonly bytes: Buffer;
  readonly ends: Uint32Array;
}

function toLines(text: string): Lines {
  const bytes = encode(`${text}\n`);
  return { bytes, ends: findLineEnds(bytes) };
}

/** A batch in the making. It holds on to no row that it does not need, which spares the garbage collector. */
class Draft {
  readonly ends: number[] = [];
  private readonly parts: Buffer[] = [];
  private readonly columns: Omit<AdBatch, "texts"> = {};

  add({ rows, id, labels }: AdRows, { bytes, ends }: Lines, kept: string[] | undefined): void {
    const { columns } = this;
    if (id >= 0) {
      columns.ids ??= this.ends.map(() => undefined);
      for (const row of rows) columns.ids.push(isEmptyCell(row[id]) ? undefined : row[id].trim());
    }
    if (labels) columns.labels = (columns.labels ?? []).concat(labels);
    if (kept) {
      columns.header = kept;
      columns.cells = (columns.cells ?? []).concat(
        rows[0].length > kept.length ? rows.map((row) => row.slice(0, kept.length)) : rows,
      );
    }
    const offset = (this.ends.at(-1) ?? -1) + 1;
    for (let i = 0; i < ends.length; i++) this.ends.push(offset + ends[i]);
    this.parts.push(bytes);
  }

  toBatch(): AdBatch {
    return { texts: { bytes: concatenate(this.parts), ends: new Uint32Array(this.ends) }, ...this.columns };
  }
}
