// Trains the starter model on the corpus in starter/.
import { buildModel } from "../../api/build-model.js";
import { STARTER_MODEL } from "../../assets.js";

await buildModel({ starter: true, out: STARTER_MODEL });
