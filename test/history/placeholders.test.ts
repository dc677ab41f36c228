import assert from "node:assert/strict";
import fc from "fast-check";
import { placeholderFiller } from "../../server/src/history/placeholders";

describe("placeholders", () => {
  it("fills a plain name inside ${}, and any other key as it is written", () => {
    const fill = placeholderFiller({ area: "app", "{{ .Owner }}": "$&" });
    assert.equal(fill("${area}.t area {{ .Owner }}").sql, "app.t area $&");
  });

  it("maps every offset outside a placeholder back to the same character", () => {
    const pieces = fc.array(fc.constantFrom("${a}", "${long_name}", "X", "é", "\n"));
    fc.assert(
      fc.property(pieces, (parts) => {
        const text = parts.join("");
        const { sql, sourceOffset } = placeholderFiller({ a: "----------", long_name: "-" })(text);
        for (let at = 0; at < sql.length; at++) if (sql[at] !== "-") assert.equal(text[sourceOffset(at)], sql[at]);
        assert.equal(sourceOffset(sql.length), text.length);
      }),
    );
  });
});
