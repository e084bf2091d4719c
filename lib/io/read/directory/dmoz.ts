import type { Input } from "../../bytes/input.js";
import { readXmlRecords } from "../../tables/xml.js";
import { htmlToText } from "../html-text.js";
import type { DirectoryBlock } from "./entries.js";

/** Streams DMOZ's `content.rdf.u8` or `structure.rdf.u8`. */
export async function* readDmoz(input: Input): AsyncGenerator<DirectoryBlock> {
  let current = "";
  for await (const records of readXmlRecords(input, ["topic", "externalpage"])) {
    const block: DirectoryBlock = { categories: [], sites: [] };
    for (const { name, attributes, fields, line } of records) {
      const description = fields.get("description") ?? "";
      if (name === "topic") {
        current = attributes.get("id") ?? "";
        block.categories.push({
          id: fields.get("catid"),
          path: current,
          description: htmlToText(description),
          line,
        });
      } else {
        // Older dumps do not name a site's topic; it is the one above.
        const path = fields.get("topic") || current;
        block.sites.push({
          path,
          title: fields.get("title") ?? "",
          description,
          url: attributes.get("about") ?? "",
          line,
        });
      }
    }
    yield block;
  }
}
