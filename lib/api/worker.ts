// The entry point of a model's threads.
import { Piscina } from "piscina";
import { LoadedModel } from "../model/loaded-model.js";
import { Tasks } from "./tasks.js";

const tasks = new Tasks(LoadedModel.join(Piscina.workerData));

export const predict = tasks.predict.bind(tasks);
export const predictAtThresholds = tasks.predictAtThresholds.bind(tasks);
export const predictAndFormat = tasks.predictAndFormat.bind(tasks);
export const screenAndFormat = tasks.screenAndFormat.bind(tasks);
/** A no-op task, which returns once the thread has started and attached to the shared model. */
export const ready = (): void => {};
