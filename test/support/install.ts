import { installPrograms } from "./programs";

// Before the first test, so that no download counts against a test's time.
export const mochaGlobalSetup = installPrograms;
