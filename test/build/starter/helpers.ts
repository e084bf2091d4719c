import { readFileSync } from "node:fs";
import { tuningFiles } from "../../../lib/build/starter/topics.js";
import { buildModel, openModel } from "../../../lib/index.js";
import { scratch, shared } from "../../helpers.js";

export const IAB_FILE = shared("taxonomies/iab/Ad Product Taxonomy 2.0.tsv");

export const tuningRows = () =>
  tuningFiles().flatMap((file) =>
    readFileSync(file, "utf8")
      .split("\n")
      .slice(1, -1)
      .map((row) => row.split("\t")),
  );

export async function trained(options) {
  const out = scratch("starter.model");
  const notices = [];
  const summary = await buildModel({ out, onNotice: (notice) => notices.push(notice), ...options });
  return { model: openModel(out), summary, notices };
}

export const best = (model, ad) => model.classify(ad).categories[0];
export const pathFor = (model, ad) => best(model, ad)?.path.join(" > ");
