import { call } from "./api.js";
import { bar, element, note, percent } from "./dom.js";

/** Runners-up below this are noise. */
const MIN_SCORE = 0.01;
const REASONS = {
  empty: "There is no text to classify.",
  "no-known-words": "The model knows none of these words.",
  "no-product": "The ad does not say what it offers.",
  "unsupported-language": "The model cannot read this language.",
  "low-confidence": "The model cannot tell what this is about.",
};

/** An ad's categories, and the words that decided the first. @param {string} ad */
export async function renderAd(ad) {
  /** @type {{ results: import("../lib/index.js").Result[] }} */
  const { results } = await call("v1/classify", JSON.stringify({ ads: [ad], top: 3, explain: true }));
  const [{ categories, explanation, reason }] = results;
  if (reason || !explanation) return [note(REASONS[reason ?? "empty"])];

  const bars = categories
    .filter(({ score }, rank) => rank === 0 || score >= MIN_SCORE)
    .map(({ path, confidence }) => bar(path, confidence, percent(confidence)));
  const codes = Object.entries(categories[0].codes ?? {}).map(([scheme, id]) => note(`${scheme}: ${id}`));
  return [
    element("h3", {}, "Category and confidence"),
    element("div", { className: "bars ranked" }, ...bars.toSpliced(1, 0, ...codes)),
    ...words("The words that decided it", explanation.terms),
    ...words("Words that people search for with those", explanation.expanded),
  ];
}

/** @param {string} heading @param {{ term: string, share: number }[]} terms */
function words(heading, terms) {
  const chips = terms.map(({ term, share }) =>
    element("li", { className: "chip" }, `${term} `, element("small", {}, percent(share))),
  );
  return chips.length === 0
    ? []
    : [element("h3", {}, heading), element("ul", { className: "chips" }, ...chips)];
}
