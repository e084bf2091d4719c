import { expect, onTestFinished, test, vi } from "vitest";
import { openModel } from "../../lib/index.js";
import { tinyModel } from "../match/helpers.js";

test("a category's name is normalised with no long run of marks", async () => {
  const model = openModel(await tinyModel());
  const spy = vi.spyOn(String.prototype, "normalize");
  onTestFinished(() => {
    spy.mockRestore();
    model.close();
  });
  expect(() => model.concept(`a${"\u0301\u0316".repeat(200)}`)).toThrow(/no category/);
  expect(spy.mock.contexts.filter((text) => /[\u0301\u0316]{31}/.test(text))).toEqual([]);
});
