// Trains the second opinion's head for the starter's topics, with the default encoder.

import { TOPIC_HEAD } from "../../assets.js";
import { writeContainer } from "../../io/write/model-file.js";
import { Embedder } from "../second-opinion/embedder.js";
import { type StoredHead, trainTopicHead } from "../second-opinion/topic-head.js";
import { readTopics } from "../starter/topics.js";

const topics = readTopics();
const embedder = new Embedder({});
const vectors = await trainTopicHead(topics, embedder);
const stored: StoredHead = { encoder: embedder.spec, ids: topics.map(({ id }) => id), vectors };
await writeContainer(TOPIC_HEAD, stored);
