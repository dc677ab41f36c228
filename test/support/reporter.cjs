const { reporters } = require("mocha");

/** Mocha's dots and failures, and then the totals on one line. */
module.exports = class extends reporters.Dot {
  epilogue() {
    super.epilogue();
    console.log(`${this.stats.passes} passed, ${this.stats.failures} failed`);
  }
};
