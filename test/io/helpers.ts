import { fileURLToPath } from "node:url";
import { crc32, deflateRawSync } from "node:zlib";
import { visibleTexts } from "../../lib/io/read/ads/markup.js";
import { readAds } from "../../lib/io/read/ads.js";
import { ANALYZERS } from "../../lib/text/analyzer.js";
import { textAt } from "../../lib/text/text-batch.js";

export const fixture = (name) => fileURLToPath(new URL(`../fixtures/files/${name}`, import.meta.url));

/** A source that arrives in chunks of `size` bytes. */
export function file(name, content, size = 256 * 1024) {
  const bytes = Buffer.from(content);
  async function* chunks() {
    for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
  }
  return { name, stream: chunks() };
}

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** A batch's texts as a model sees them, with `|` between fields and single spaces. */
export function textsOf(batch) {
  const texts = visibleTexts(batch.texts, ANALYZERS.english);
  return Array.from(texts.ends, (_, index) =>
    textAt(texts, index)
      .split("\x1f")
      .map((field) => field.replace(/\s+/g, " ").trim())
      .join("|")
      .replace(/\|+$/, ""),
  );
}

/** Each ad as `id: text`, or `text`. */
export async function ads(source, options?) {
  const batches = await collect(readAds(source, options));
  return batches.flatMap((batch) =>
    textsOf(batch).map((text, i) => (batch.ids?.[i] ? `${batch.ids[i]}: ${text}` : text)),
  );
}

export function zip(files) {
  const entries = [];
  const directory = [];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes, { level: 1 });
    const fields = Buffer.alloc(26);
    fields.writeUInt16LE(20, 0);
    fields.writeUInt16LE(8, 4);
    [crc32(bytes), packed.length, bytes.length, name.length].forEach((value, i) => {
      fields.writeUInt32LE(value, 10 + 4 * i);
    });
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    entries.push(Buffer.from("PK\x03\x04"), fields, name, packed);
    directory.push(Buffer.from("PK\x01\x02\x14\0"), fields, place, name);
    offset += 30 + name.length + packed.length;
  }
  const end = Buffer.alloc(18);
  end.writeUInt16LE(directory.length / 4, 4);
  end.writeUInt16LE(directory.length / 4, 6);
  end.writeUInt32LE(Buffer.concat(directory).length, 8);
  end.writeUInt32LE(offset, 12);
  return Buffer.concat([...entries, ...directory, Buffer.from("PK\x05\x06"), end]);
}

/**
 * A workbook from `{ name: rows }`. A sheet may also be given as the XML of its rows. `parts` holds the XML of
 * `styles` and `sharedStrings`, and `properties` that of `<workbookPr>`.
 */
export function workbook(sheets, parts = {}, properties = "") {
  const cell = (value, address) =>
    typeof value === "number"
      ? `<c r="${address}"><v>${value}</v></c>`
      : `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const toXml = (rows) =>
    rows
      .map(
        (row, r) =>
          `<row r="${r + 1}">${row.map((value, c) => cell(value, "ABCDEFGH"[c] + (r + 1))).join("")}</row>`,
      )
      .join("");
  const names = Object.keys(sheets);
  const schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const links = Object.keys(parts).map(
    (part) => `<Relationship Type="${schema}/${part}" Target="/xl/${part}.xml"/>`,
  );
  return zip({
    "xl/workbook.xml": `<workbook xmlns:r="${schema}">${properties}<sheets>${names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, i) => `<Relationship Id="r${i}" Type="${schema}/worksheet" Target="worksheets/sheet${i}.xml"/>`).join("")}${links.join("")}</Relationships>`,
    ...Object.fromEntries(Object.entries(parts).map(([part, xml]) => [`xl/${part}.xml`, xml])),
    ...Object.fromEntries(
      Object.values(sheets).map((rows, i) => [
        `xl/worksheets/sheet${i}.xml`,
        `<worksheet><sheetData>${typeof rows === "string" ? rows : toXml(rows)}</sheetData></worksheet>`,
      ]),
    ),
  });
}
