import type { Input } from "../../bytes/input.js";
import { attributeOf, fieldsOf, readXml } from "../../tables/xml.js";
import { htmlToText } from "../html-text.js";
import type { DirectoryEntry } from "./entry.js";

/** Streams DMOZ's `content.rdf.u8` or `structure.rdf.u8`. */
export async function* readDmoz(input: Input): AsyncGenerator<DirectoryEntry[]> {
  let currentTopic = "";
  for await (const elements of readXml(input, ["topic", "externalpage"])) {
    yield elements.map((element) => {
      const { line } = element;
      const { catid, topic, title, description = "" } = fieldsOf(element);
      // Older dumps do not name a site's topic; it is the one above.
      if (element.name === "externalpage")
        return { path: topic || currentTopic, title, description, url: attributeOf(element, "about"), line };
      currentTopic = attributeOf(element, "id");
      return { id: catid, path: currentTopic, description: htmlToText(description), line };
    });
  }
}
