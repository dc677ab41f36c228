import assert from "node:assert/strict";
import { mock } from "node:test";
import { Poller } from "../../server/src/live/poller";

/** The seconds that a poller waits after each of these outcomes. */
async function delaysAfter(outcomes, interval) {
  const left = [...outcomes];
  const poller = new Poller(
    async () => left.shift(),
    () => interval,
  );
  const timers = mock.method(globalThis, "setTimeout");
  try {
    while (left.length > 0) await poller.checkNow();
    return timers.mock.calls.map(({ arguments: [, delay] }) => delay / 1000);
  } finally {
    timers.mock.restore();
    poller.stop();
  }
}

describe("back-off", () => {
  it("doubles the interval with each further failure, up to five minutes, and ends at a success", async () =>
    assert.deepEqual(
      await delaysAfter([true, false, false, false, false, false, false, true], 30),
      [30, 30, 60, 120, 240, 300, 300, 30],
    ));

  it("never shortens a long interval", async () =>
    assert.deepEqual(await delaysAfter([false, false], 900), [900, 900]));
});
