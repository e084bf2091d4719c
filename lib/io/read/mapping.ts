export { applyMapping } from "./mapping/apply-mapping.js";
export { type Mapping, readMapping } from "./mapping/read-mapping.js";
