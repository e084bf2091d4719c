import { AD_PRODUCT_2, CONTENT_1 } from "../taxonomy/cattax.js";

type IdsByScheme = Readonly<Record<string, readonly string[] | undefined>>;

const ids = (product: string, ...content: string[]): IdsByScheme => ({
  [AD_PRODUCT_2]: [product],
  [CONTENT_1]: content,
});

/** The starter corpus's flags, each with the IAB ids that publishers send to block just that. */
export const STARTER_FLAGS: Readonly<Record<string, IdsByScheme | undefined>> = {
  gambling: ids("1361", "iab9-7"),
  alcohol: ids("1002", "iab8-5", "iab8-18"),
  tobacco: ids("1544", "iab9-9"),
  cannabis: ids("1049", "iab7-5"),
  weapons: ids("1576", "iab17-18"),
  adult: ids("1001", "iab25-3"),
  dating: ids("1259", "iab14-1"),
  politics: ids("1474", "iab11-4"),
  crypto: ids("1448"),
  "weight-loss": ids("1291", "iab7-44"),
  pharma: ids("1473"),
};
