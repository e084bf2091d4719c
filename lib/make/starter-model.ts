// Trains the starter model on the corpus in starter/.
import { Readable } from "node:stream";
import { buildModel } from "../api/build-model.js";
import { STARTER_MODEL } from "../assets.js";
import { documentOf, isList } from "../starter/lines.js";
import { readTopics, tuningFiles } from "../starter/topics.js";

const topics = readTopics();
const searches = topics.flatMap(({ lines }) => lines.filter(isList).flatMap((list) => list.split(", ")));
await buildModel({
  out: STARTER_MODEL,
  taxonomy: { categories: topics },
  docs: topics.flatMap(({ id, lines }) => lines.map((line) => ({ ...documentOf(line), category: id }))),
  queries: { name: "searches.txt", stream: Readable.from([Buffer.from(searches.join("\n"))]) },
  validation: tuningFiles(),
});
