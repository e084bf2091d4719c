// Trains the starter model on the corpus in starter/.

import { STARTER_MODEL } from "../../assets.js";
import { build } from "../pipeline.js";

await build({ starter: true, thorough: true, out: STARTER_MODEL });
