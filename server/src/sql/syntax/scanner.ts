import type { DialectName } from "../../schema/dialect-name";
import type { Span } from "../../text/place";
import { blockCommentEnd } from "./comments";

export interface Token extends Span {
  /** "quoted" is a quoted name. "unterminated" is the opening mark of a string, name or comment that never closes. */
  readonly kind: "word" | "quoted" | "string" | "number" | "variable" | "symbol" | "unterminated" | "end";
  /** A string or a name without its quotes and escapes. A variable keeps its `@`, `@@` or `$`. Nothing is folded. */
  readonly value: string;
  /** What a grammar matches: a word in upper case, or a symbol. Empty for the other kinds. */
  readonly key: string;
}

interface Lexicon {
  readonly word: RegExp;
  readonly variable: RegExp;
  readonly symbol: RegExp;
  readonly nameQuotes: string;
}

const MYSQL: Lexicon = {
  word: /[\w$\u00a1-\ufefe\uff00-\uffff]+/y,
  variable: /@@?(?:[\w$.\u00a1-\uffff]+|`[^`]*`|'[^']*'|"[^"]*")/y,
  symbol: /<=>|->>?|:=|<>|!=|<=|>=|\|\||&&|<<|>>|[^]/y,
  nameQuotes: "`",
};

const LEXICONS: Readonly<Record<DialectName, Lexicon>> = {
  postgres: {
    word: /[A-Za-z_\u00a1-\ufefe\uff00-\uffff][\w$\u00a1-\uffff]*/y,
    variable: /\$\d+/y,
    symbol: /::|:=|\.\.|=>|<>|!=|<=|>=|\|\||<<|>>|[-#]>>?|!?~~?\*?|@>|<@|&&|\?[|&]|@@|[^]/y,
    nameQuotes: '"',
  },
  mysql: MYSQL,
  mariadb: MYSQL,
  sqlserver: {
    word: /[A-Za-z_#\u00a1-\ufefe\uff00-\uffff][\w$#@\u00a1-\uffff]*/y,
    variable: /@[\w$#@\u00a1-\uffff]+/y,
    symbol: /::|<>|![=<>]|[-+<>*/%]=|[^]/y,
    nameQuotes: '["',
  },
};

const BLANKS = /\s+/y;
const LINE = /[^\r\n]*/y;
const NUMBER = /0x[\da-f]+|(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:e[-+]?\d+)?/iy;
const DOLLAR_QUOTE = /\$(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/y;
const EXECUTABLE_COMMENT = /\/\*(M?)!(\d{5,6})?/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", b: "\b", 0: "\0" };
const MYSQL_VERSION = 80499;

/** Reads one token at a time, so that a reader who stops early pays only for what it read. It never throws. */
export class Scanner {
  private readonly lexicon: Lexicon;
  private readonly isMysql: boolean;
  private inExecutableComment = false;
  /** Marks that were found never to close, so that a text full of them is not searched once for each. */
  private unclosed: Set<string> | undefined;

  constructor(
    readonly dialect: DialectName,
    readonly text: string,
    /** Assigning it moves the scanner, as a splitter does past a delimiter or a client command. */
    public offset = 0,
  ) {
    this.lexicon = LEXICONS[dialect];
    this.isMysql = this.lexicon === MYSQL;
  }

  next(): Token {
    if (!this.skipTrivia()) return this.unterminated("/*");
    const { text, offset, lexicon } = this;
    const first = text[offset];
    if (first === undefined) return this.take("end", "");
    if (lexicon.nameQuotes.includes(first)) return this.quoted("quoted", offset, false);
    if (first === "'" || first === '"') return this.quoted("string", offset, this.isMysql);
    if (text[offset + 1] === "'" && "NnEe".includes(first)) {
      const escaped = first.toUpperCase() === "E";
      if (!escaped || this.dialect === "postgres") return this.quoted("string", offset + 1, escaped || this.isMysql);
    }
    const word = this.match(lexicon.word);
    const number = first <= "9" ? this.match(NUMBER) : undefined;
    // A MySQL name may start with digits, as in 2fa_codes.
    if (number !== undefined && number.length >= (word?.length ?? 0) && !this.continuesName())
      return this.take("number", number);
    if (word !== undefined) return this.take("word", word, word.toUpperCase());
    const variable = this.match(lexicon.variable);
    if (variable !== undefined) return this.take("variable", variable);
    const tag = this.dialect === "postgres" ? this.match(DOLLAR_QUOTE) : undefined;
    if (tag !== undefined) return this.dollarQuoted(tag);
    const symbol = this.match(lexicon.symbol) ?? first;
    return this.take("symbol", symbol, symbol);
  }

  private continuesName(): boolean {
    return this.text[this.offset] === "." && /[\w`\]"]/.test(this.text[this.offset - 1] ?? "");
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    return pattern.test(this.text) ? this.text.slice(this.offset, pattern.lastIndex) : undefined;
  }

  private skip(pattern: RegExp): void {
    pattern.lastIndex = this.offset;
    if (pattern.test(this.text)) this.offset = pattern.lastIndex;
  }

  private take(kind: Token["kind"], value: string, key = "", end = this.offset + value.length): Token {
    const start = this.offset;
    this.offset = end;
    return { kind, value, key, start, end };
  }

  private unterminated(mark: string): Token {
    (this.unclosed ??= new Set()).add(mark);
    return this.take("unterminated", mark);
  }

  /** False at a comment that never closes. */
  private skipTrivia(): boolean {
    for (;;) {
      this.skip(BLANKS);
      const first = this.text[this.offset];
      const second = this.text[this.offset + 1];
      if (first === "-" && second === "-" && (!this.isMysql || (this.text[this.offset + 2] ?? " ") <= " "))
        this.skip(LINE);
      else if (first === "#" && this.isMysql) this.skip(LINE);
      else if (first === "/" && second === "*") {
        if (!this.enterExecutableComment() && !this.skipBlockComment()) return false;
      } else if (first === "*" && second === "/" && this.closesExecutableComment()) {
        this.inExecutableComment = false;
        this.offset += 2;
      } else return true;
    }
  }

  /** A statement's text may start inside such a comment, so its closing mark can come alone. */
  private closesExecutableComment(): boolean {
    return this.isMysql && (this.inExecutableComment || this.text[this.offset + 2] !== "*");
  }

  private enterExecutableComment(): boolean {
    EXECUTABLE_COMMENT.lastIndex = this.offset;
    const opening = this.isMysql ? EXECUTABLE_COMMENT.exec(this.text) : null;
    if (!opening) return false;
    const [forMariadb, version] = [opening[1] === "M", Number(opening[2] ?? 0)];
    const runs =
      this.dialect === "mysql"
        ? !forMariadb && version <= MYSQL_VERSION
        : version < 999999 && (forMariadb || version < 50700 || version > 99999);
    if (runs) [this.offset, this.inExecutableComment] = [EXECUTABLE_COMMENT.lastIndex, true];
    return runs;
  }

  private skipBlockComment(): boolean {
    const end = this.unclosed?.has("/*") ? -1 : blockCommentEnd(this.text, this.offset, !this.isMysql);
    if (end >= 0) this.offset = end;
    return end >= 0;
  }

  private quoted(kind: "string" | "quoted", opening: number, backslashes: boolean): Token {
    const { text } = this;
    const quote = text[opening] === "[" ? "]" : text.charAt(opening);
    let value = "";
    let from = this.unclosed?.has(text.charAt(opening)) ? text.length : opening + 1;
    for (let at = from; at < text.length; at++) {
      const character = text[at];
      if (character !== quote && (character !== "\\" || !backslashes)) continue;
      value += text.slice(from, at);
      const following = text.charAt(++at);
      if (character === quote && following !== quote) return this.take(kind, value, "", at);
      // MySQL keeps the backslash before a LIKE wildcard.
      value += this.isMysql && "%_".includes(following) ? `\\${following}` : (ESCAPES[following] ?? following);
      from = at + 1;
    }
    return this.unterminated(text.slice(this.offset, opening + 1));
  }

  private dollarQuoted(tag: string): Token {
    const from = this.offset + tag.length;
    const closing = this.unclosed?.has(tag) ? -1 : this.text.indexOf(tag, from);
    if (closing < 0) return this.unterminated(tag);
    return this.take("string", this.text.slice(from, closing), "", closing + tag.length);
  }
}
