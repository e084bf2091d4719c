// Refits RELABELLING for a simulated user, who files every fourth starter topic under another category. A third of the
// tuning ads are that user's documents, a third guide the search, and a third are held out.
import { mergeCorpora, RELABELLING } from "../../dist/build/starter/relabel.js";
import { PRESETS } from "../../dist/classify/linear/train-linear.js";
import type { Corpus } from "../../dist/classify/training/corpus.js";
import { ADS, folds, loadDataset, mapLabels } from "./data.ts";
import { hFOf } from "./hyperparameters.ts";
import { constantsOf, ONE_PASS, refit } from "./optimise.ts";

export async function refitRelabelling(): Promise<void> {
  const dataset = await loadDataset(ADS);
  const { size } = dataset.context.taxonomy;
  const refiled = mapLabels(dataset.heldOut, size, (node) =>
    node % 4 === 0 ? (node + (size >> 1)) % size : node,
  );
  const [own, tuning, heldOut] = folds(refiled, 3);
  const hFOn = (ads: Corpus): Promise<number> =>
    hFOf({ ...dataset, training: mergeCorpora(dataset.training, own, dataset.context) }, ads, PRESETS.middle);
  await refit("Relabelling and oversampling", constantsOf({ RELABELLING }), {
    objective: () => hFOn(tuning),
    heldOut: async () => ({ hF: await hFOn(heldOut) }),
    ...ONE_PASS,
  });
}
