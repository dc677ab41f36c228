import assert from "node:assert/strict";
import fc from "fast-check";
import { parseAddress } from "../../server/src/live/address";

describe("connection URLs", () => {
  const parts = (url, ...keys) => keys.map((key) => parseAddress(url)[key]);

  it("reads the usual forms", () => {
    assert.deepEqual(
      parts("postgresql://ann:p%40ss@db.example:6432/shop\n", "family", "user", "password", "host", "port", "database"),
      ["postgres", "ann", "p@ss", "db.example", 6432, "shop"],
    );
    assert.deepEqual(parts("jdbc:mariadb://[::1]/shop?user=ann&password=a+b", "family", "host", "user", "password"), [
      "mysql",
      "::1",
      "ann",
      "a+b",
    ]);
    assert.deepEqual(parts("postgres://ann@/shop?host=/run/pg&connect_timeout=3", "host", "connectSeconds"), [
      "/run/pg",
      3,
    ]);
    assert.deepEqual(parts("mysql+pymysql://ann:a@b:c@db.example/shop", "password", "host"), ["a@b:c", "db.example"]);
    for (const option of [
      "schema=app",
      "search_path=app,public",
      "currentSchema=app",
      "options=-c%20search_path%3Dapp",
    ])
      assert.equal(parseAddress(`postgres://db.example/shop?${option}`).schema, "app");
  });

  for (const [options, mode] of [
    ["", undefined],
    ["sslmode=verify-ca", "verify-ca"],
    ["ssl-mode=VERIFY_IDENTITY", "verify-full"],
    ["ssl=true", "verify-full"],
    ['ssl={"rejectUnauthorized":true}', "verify-full"],
    ["sslaccept=strict", "verify-full"],
    ["tls=skip-verify", "require"],
    ["useSSL=true&verifyServerCertificate=true", "verify-ca"],
    ["sslmode=verify-full&ssl=false", "verify-full"],
    ["channel_binding=require", "require"],
  ])
    it(`takes ${options || "no option"} as ${mode}`, () =>
      assert.equal(parseAddress(`mysql://db.example/shop?${options}`).tls.mode, mode));

  it("refuses an option about security that it would have to ignore", () => {
    for (const option of [
      "sslmod=verify-full",
      "sslmode=verify",
      "require_auth=scram-sha-256",
      "gssencmode=require",
      "sslmode=constructor",
      "sslmode=require&sslmode=disable",
    ])
      assert.throws(() => parseAddress(`postgres://db.example/shop?${option}`), /not supported|not known|two values/);
  });

  it("passes no other option on to a driver", () => {
    const plain = "mysql://db.example/shop";
    assert.deepEqual(
      parseAddress(`${plain}?flags=LOCAL_FILES&multipleStatements=true&debug=true`),
      parseAddress(plain),
    );
  });

  it("reads any encoded password", () =>
    fc.assert(
      fc.property(fc.string({ minLength: 1, unit: "grapheme" }), (password) => {
        assert.equal(parseAddress(`postgres://ann:${encodeURIComponent(password)}@db.example/shop`).password, password);
      }),
    ));

  it("never takes part of an unencoded password for something that a message may show", () =>
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(..."@/?#%:&=[] 12") }), (marks) => {
        let shown;
        try {
          shown = JSON.stringify({ ...parseAddress(`postgres://ann:${marks}hunter@db.example/shop`), password: "" });
          assert.match(shown, /"host":"db.example"/);
        } catch (error) {
          assert.match((shown = error.message), /Percent-encode/);
        }
        assert.doesNotMatch(shown, /hunter/);
      }),
    ));
});
