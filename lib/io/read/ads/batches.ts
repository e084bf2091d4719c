import { textAt, textStart } from "../../../text/text-batch.js";
import { encode } from "../../bytes/encoding.js";
import { type Input, quote } from "../../bytes/input.js";
import { concatenate, findLineEnds } from "../../bytes/lines.js";
import { idIn } from "../../tables/cells.js";
import type { AdBatch, AdOptions } from "../ads.js";
import { type AdRows, readAdTable } from "./ad-rows.js";
import { CsvCopier } from "./csv-copier.js";
import { JsonCopier } from "./json-copier.js";
import { fillPlaceholders, findMarkup } from "./markup.js";
import { type CopiedRows, RowCopier } from "./row-copier.js";

/** Texts, one a line. */
interface Lines {
  readonly bytes: Buffer;
  readonly ends: Uint32Array;
}

/** Kept, as even a repeated `import` takes longer than a hundred rows. */
let html: typeof import("../html-text.js") | undefined;

/** Reads a table of ads, and gathers the rows that arrive together into one batch. */
export async function* readAdBatches(input: Input, options: AdOptions): AsyncGenerator<AdBatch> {
  let draft = new Draft();
  let kept: string[] | undefined;
  /** The last rows that were parsed, if those like them can be copied. */
  let model: AdRows | undefined;
  let copier: RowCopier | undefined;
  let copied: CopiedRows | undefined;
  const shortcut = (lines: Buffer, separator?: string) => {
    if (!model) return false;
    const { header, columns } = model;
    copier ??=
      separator === undefined
        ? new JsonCopier(header, columns)
        : new CsvCopier(header.length, columns, separator);
    copied = copier.copy(lines);
    return copied !== undefined;
  };

  for await (const block of readAdTable(input, options, shortcut)) {
    const { header, rows, texts, labels, columns } = block;
    if (copied) draft.add(await withoutMarkup(copied), { ids: copied.ids });
    copied = undefined;
    if (rows.length > 0) {
      if (options.keepColumns) kept ??= [...header];
      if (header !== model?.header) copier = undefined;
      model = !kept && block.allowsShortcut && RowCopier.canCopy(columns) ? block : undefined;
      // The output's header is written with the first batch, and cannot grow.
      for (const name of header.slice(kept?.length ?? header.length)) {
        input.notice(`not keeping the field ${quote(name)}, which the first records lack`);
      }
      const { id } = columns;
      draft.add(await withoutMarkup(toLines(texts)), {
        ids: id < 0 ? undefined : rows.map((row) => idIn(row[id])),
        labels,
        cells: kept && rows.map((row) => row.slice(0, kept?.length)),
      });
    }
    if (!block.hasMore && draft.count > 0) {
      yield draft.toBatch(kept);
      draft = new Draft();
    }
  }
}

function toLines(texts: string[]): Lines {
  const bytes = encode([...texts, ""].join("\n"));
  const ends = findLineEnds(bytes);
  return ends.length === texts.length ? { bytes, ends } : toLines(texts.map(onOneLine));
}

function onOneLine(text: string): string {
  return text.replaceAll("\n", " ");
}

/** Few texts have any markup, so only those are decoded and encoded again. */
async function withoutMarkup(lines: Lines): Promise<Lines> {
  const positions = findMarkup(lines.bytes);
  if (positions.length === 0) return lines;

  html ??= await import("../html-text.js");
  const parts: Buffer[] = [];
  let done = 0;
  let index = 0;
  for (const position of positions) {
    if (position < done) continue;
    while (lines.ends[index] < position) index++;
    parts.push(lines.bytes.subarray(done, textStart(lines, index)));
    parts.push(Buffer.from(onOneLine(html.htmlToText(fillPlaceholders(textAt(lines, index))))));
    done = lines.ends[index];
  }
  const bytes = Buffer.concat([...parts, lines.bytes.subarray(done)]);
  return { bytes, ends: findLineEnds(bytes) };
}

type Extras = Pick<AdBatch, "ids" | "labels" | "cells">;

/** A batch in the making. */
class Draft {
  count = 0;
  private readonly parts: Lines[] = [];
  private readonly extras: Extras = {};

  add(lines: Lines, { ids, labels, cells }: Extras): void {
    const { extras } = this;
    // In JSON, the first id may come late.
    if (ids) extras.ids = (extras.ids ?? Array.from<undefined>({ length: this.count })).concat(ids);
    if (labels) extras.labels = (extras.labels ?? []).concat(labels);
    if (cells) extras.cells = (extras.cells ?? []).concat(cells);
    this.parts.push(lines);
    this.count += lines.ends.length;
  }

  toBatch(header: string[] | undefined): AdBatch {
    const ends = new Uint32Array(this.count);
    let count = 0;
    let offset = 0;
    for (const part of this.parts) {
      for (let i = 0; i < part.ends.length; i++) ends[count++] = offset + part.ends[i];
      offset += part.bytes.length;
    }
    const bytes = concatenate(this.parts.map((part) => part.bytes));
    return { texts: { bytes, ends }, ...this.extras, ...(header && { header }) };
  }
}
