import { AdtopicError } from "../../errors.js";
import type { Input } from "../bytes/input.js";
import type { RowBlock } from "./cells.js";
import { RecordTable } from "./flatten.js";
import { readXmlRecords } from "./xml.js";

/** Reads an RSS or Atom product feed, such as Google Merchant Center's, as a table. */
export async function* readFeed(input: Input): AsyncGenerator<RowBlock> {
  const table = new RecordTable(input);
  let count = 0;
  for await (const records of readXmlRecords(input, ["item", "entry", "product"])) {
    for (const { fields, line } of records) {
      const { summary, ...record } = Object.fromEntries(fields);
      if (summary) record.description ||= summary;
      table.add(record, line);
    }
    count += records.length;
    yield table.take();
  }
  if (count === 0 && !/<(rss|feed)\b/.test(input.head)) {
    throw new AdtopicError(
      "BAD_INPUT",
      `${input.name} is XML, but has no <item> or <entry> of a product feed`,
    );
  }
}
