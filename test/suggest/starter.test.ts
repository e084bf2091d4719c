import { expect, test } from "vitest";
import { openModel } from "../../lib/index.js";

const starter = openModel();

test.each([
  ["apple", [/iphone|macbook/, /juice|orchard/]],
  ["java", [/jvm|jdk|spring boot/, /roast/]],
  ["mouse", [/keyboard/, /trap/]],
  ["bass", [/fishing/, /guitar/, /headphones/]],
  ["polish", [/nail/, /shoe/, /learn/]],
])("the starter model separates the meanings of %s", (keyword, meanings) => {
  const lists = starter
    .suggest(keyword, { top: 5 })
    .senses.map(({ keywords }) => keywords.map(({ text }) => text).join());
  const senses = meanings.map((meaning) => lists.findIndex((list) => meaning.test(list)));
  expect(senses).not.toContain(-1);
  expect(new Set(senses).size).toBe(meanings.length);
});
