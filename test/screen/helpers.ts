import { afterAll } from "vitest";
import { openModel } from "../../lib/index.js";

export const model = openModel();
afterAll(() => model.close());

/** The verdict, and then the topics of its reasons. */
export function judged(ad, policy?, by = model) {
  const { verdict, reasons } = by.screen(ad, policy);
  return [verdict, ...reasons.map(({ topic }) => topic)];
}

export const CIGARS = "Hand-rolled Nicaraguan cigars, boxes of twenty";
export const CASINO = "Online casino: 200 free spins on your first deposit";
export const SOFA = "Three-seat velvet sofa with free delivery";

const native = { ver: "1.2", link: { url: "https://larimer.example" } };
export const BID_RESPONSE = {
  id: "request-1",
  cur: "USD",
  seatbid: [
    {
      seat: "a",
      bid: [
        {
          id: "html",
          impid: "1",
          price: 1,
          adm: `<a href="https://x.example"><img src="a.png" alt="${CIGARS}"></a>`,
        },
        {
          id: "native",
          impid: "2",
          price: 1,
          adm: JSON.stringify({ ...native, assets: [{ id: 1, title: { text: SOFA } }] }),
        },
      ],
    },
    {
      bid: [
        {
          id: "vast",
          impid: "3",
          price: 1,
          adomain: ["spins.example"],
          ext: { dsp: { id: 7 } },
          adm: `<?xml version="1.0"?><VAST version="4.2"><Ad><InLine><AdTitle><![CDATA[${CASINO}]]></AdTitle></InLine></Ad></VAST>`,
        },
        { id: "image", impid: "4", price: 1, nurl: "https://win.example" },
      ],
    },
  ],
};
export const BID_VERDICTS = [
  [1, "html", "block"],
  [2, "native", "allow"],
  [3, "vast", "block"],
  [4, "image", "review"],
];
export const verdictsOf = (results) => results.map(({ row, id, verdict }) => [row, id, verdict]);
