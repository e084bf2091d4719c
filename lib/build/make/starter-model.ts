// Trains the starter model on the corpus in starter/, with a dictionary of the lexicons in languages/.

import { STARTER_MODEL } from "../../assets.js";
import { makeDictionary } from "../languages/make-dictionary.js";
import { build } from "../pipeline.js";

await build({ starter: true, thorough: true, out: STARTER_MODEL }, await makeDictionary());
