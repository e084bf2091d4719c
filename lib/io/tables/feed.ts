import { type Input, inputError } from "../bytes/input.js";
import { RecordFlattener } from "./flatten-records.js";
import type { RowBlock } from "./row-block.js";
import { childElements, fieldsOf, readXml } from "./xml.js";

/** Reads an RSS or Atom product feed, such as Google Merchant Center's, as a table. */
export async function* readFeed(input: Input): AsyncGenerator<RowBlock> {
  const table = new RecordFlattener(input);
  let count = 0;
  for await (const items of readXml(input, ["item", "entry", "product"])) {
    for (const item of items) {
      const { summary, ...record } = fieldsOf(item);
      // Merchant Center's `structured_title` has its text in `content`, beside a note of how it was made.
      for (const child of childElements(item))
        if (child.name.startsWith("structured_"))
          record[child.name] = fieldsOf(child).content ?? record[child.name];
      if (summary) record.description ||= summary;
      table.add(record, item.line);
    }
    count += items.length;
    yield table.take();
  }
  if (count === 0 && !/<(rss|feed)\b/.test(input.head))
    throw inputError(input, "is XML, but has no <item> or <entry> of a product feed");
}
