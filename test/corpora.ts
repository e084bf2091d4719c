import { Random } from "../lib/random.js";

/** Documents from each category's list of titles. */
export const docsOf = (titles) =>
  Object.entries(titles).flatMap(([category, own]) => own.map((title) => ({ category, title })));

/** "mouse" has three meanings here, two of them under Home. */
export const SHOP = docsOf({
  "Tech > Mice": [
    "wireless mouse, gaming mouse, optical sensor",
    "wireless mouse, scroll wheel, optical sensor",
    "gaming mouse, mouse pad, usb receiver",
    "mouse pads, usb receivers, scroll wheels",
    "ergonomic mouse, wrist rest, usb receiver",
  ],
  "Tech > Keyboards": [
    "mechanical keyboard, gaming mouse, usb receiver",
    "wireless keyboard, wireless mouse, wrist rest",
    "mechanical keyboard, key caps, wrist rest",
  ],
  "Tech > Printers": ["laser printer, toner cartridge", "inkjet printer, photo paper"],
  "Home > Pests": [
    "mouse trap, rat poison, rodent control",
    "mouse bait, rodent control, glue boards",
    "mouse trap, glue boards, rat poison",
    "ant killer, wasp spray",
  ],
  "Home > Toys": ["mickey mouse, plush doll", "minnie mouse, plush doll", "mickey mouse, cartoon puzzle"],
  "Home > Garden": ["lawn mower, hedge trimmer", "garden hose, lawn seed"],
  "Travel > Hotels": ["beach resort, free breakfast", "city hotel, free breakfast", "beach resort, day spa"],
});

/** Made-up documents in a two-level tree. Siblings share some words, and all share noise. */
export function madeUpCorpus({ branches, leaves, each, seed = 1, noise = 3 }) {
  const random = new Random(seed);
  const spell = (number) => `w${number.toString(36)}`;
  const documents = [];
  for (let leaf = 0; leaf < branches * leaves; leaf++) {
    const branch = Math.floor(leaf / leaves);
    for (let i = 0; i < each; i++) {
      const words = [
        ...Array.from({ length: 1 + random.below(2) }, () => 10_000 + 3 * leaf + random.below(5)),
        ...Array.from({ length: 2 }, () => 1000 + 5 * branch + random.below(6)),
        ...Array.from({ length: noise }, () => random.below(60)),
      ];
      documents.push({
        category: `b${branch} > l${leaf}`,
        title: random.shuffle(words).map(spell).join(" "),
      });
    }
  }
  return documents;
}
