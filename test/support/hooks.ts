import fc from "fast-check";
import { stopServers } from "./servers";

// Property tests are the same on every run; SEED tries other inputs, and RUNS more of them.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 100) });

export const mochaHooks = { afterAll: stopServers };
