import { textStart } from "../text/text-batch.js";
import { fillPlaceholders, findMarkup } from "./ad-markup.js";
import { type AdRows, readAdTable } from "./ad-table.js";
import type { AdBatch, AdOptions } from "./ads.js";
import { encode } from "./encoding.js";
import { type Input, quote } from "./input.js";
import { concatenate, findLineEnds } from "./lines.js";
import { isEmptyCell } from "./rows.js";

/** Kept, as even a repeated `import` takes longer than a hundred rows. */
let html: typeof import("./html.js") | undefined;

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

/** One line for each text, without markup. Few texts have any, so only those are encoded a second time. */
async function encodeTexts(texts: string[]): Promise<Lines> {
  let lines = toLines(texts);
  if (lines.ends.length > texts.length) lines = toLines(texts.map(onOneLine));
  const positions = findMarkup(lines.bytes);
  if (positions.length === 0) return lines;

  html ??= await import("./html.js");
  const parts: Buffer[] = [];
  let copied = 0;
  let index = 0;
  for (const position of positions) {
    if (position < copied) continue;
    while (lines.ends[index] < position) index++;
    parts.push(lines.bytes.subarray(copied, textStart(lines, index)));
    parts.push(Buffer.from(onOneLine(html.htmlToText(fillPlaceholders(texts[index])))));
    copied = lines.ends[index];
  }
  const bytes = Buffer.concat([...parts, lines.bytes.subarray(copied)]);
  return { bytes, ends: findLineEnds(bytes) };
}

function onOneLine(text: string): string {
  return text.replaceAll("\n", " ");
}

interface Lines {
  readonly bytes: Buffer;
  readonly ends: Uint32Array;
}

function toLines(texts: string[]): Lines {
  const bytes = encode([...texts, ""].join("\n"));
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
