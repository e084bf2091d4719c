import { built } from "../helpers.js";

/** Each category's id in IAB Ad Product 2.0, and its documents. Pubs are filed apart from IAB's Alcohol. */
const TOPICS = {
  Travel: ["1529"],
  "Travel > Resorts": ["1533", "resort bungalow spa", "resort suite pool", "bungalow suite spa pool"],
  "Travel > Honeymoons": [
    "1529",
    "honeymoon newlyweds bali",
    "honeymoon romantic",
    "romantic bali newlyweds",
  ],
  Drinks: ["", "beverage thirst", "thirst bottle beverage"],
  "Drinks > Beer": ["1004", "beer lager stout", "lager brewery ale", "stout ale beer brewery"],
  "Drinks > Wine": ["1007", "wine merlot vineyard", "merlot riesling", "riesling wine vineyard"],
  "Drinks > Juice": ["1135", "juice orange smoothie", "smoothie mango", "mango juice orange"],
  "Going Out": [""],
  "Going Out > Pubs": ["1003", "pub darts quiz", "tavern pub", "quiz tavern darts"],
  "Going Out > Cinema": ["", "cinema film popcorn", "film matinee", "matinee popcorn cinema"],
  Computers: ["1106", "laptop keyboard processor", "laptop monitor", "monitor keyboard processor"],
};

export function tinyModel(options = {}) {
  const topics = Object.entries(TOPICS);
  const categories = topics.map(([label, [code]]) => ({
    id: label.toLowerCase().replace(" > ", "/"),
    path: label.split(" > "),
    codes: code ? { "iab-ad-product-2.0": code } : undefined,
  }));
  const docs = topics.flatMap(([category, [, ...titles]]) => titles.map((title) => ({ category, title })));
  return built({ method: "auto", taxonomy: { categories }, docs, ...options });
}

export const ADS = [
  { id: "resort", title: "Overwater bungalow resort", description: "Spa and pool" },
  { id: "beer", title: "Craft lager and stout", description: "From our brewery" },
  { id: "wine", title: "Merlot and riesling", description: "From our vineyard" },
  { id: "juice", title: "Mango smoothie", description: "Orange juice" },
  { id: "pub", title: "Tavern quiz", description: "Darts at the pub" },
  { id: "cinema", title: "Film matinee", description: "Popcorn" },
  { id: "laptop", title: "Zorblax laptop", description: "Keyboard and monitor" },
];

export const ADS_CSV = `id,title,description\n${ADS.map((ad) => Object.values(ad).join()).join("\n")}\n`;

export const TRAVELOGUE = `<!doctype html><title>Our honeymoon</title>
<nav><a href="/">laptop</a> <a href="/">keyboard monitor processor</a></nav>
<article><p>As newlyweds we flew to Bali for our honeymoon, and every evening was more romantic than the last.
<p>Bali is made for a honeymoon: the newlyweds we met there, and there were many, all said the same thing.</article>
<footer>beer lager stout</footer><script>var wine = "<b>merlot</b>";</script>`;

export const idsOf = ({ matches }) => matches.map(({ id }) => id);
