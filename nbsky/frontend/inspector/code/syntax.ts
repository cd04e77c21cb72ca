// From preprocessed tokens to a small tree whose nodes know their tokens. @shaderfrog/glsl-parser does the parsing.

import { parser } from "@shaderfrog/glsl-parser";
import type * as Ast from "@shaderfrog/glsl-parser/ast";

/** The numbers of a node's first and last token. */
export interface Span {
  first: number;
  last: number;
}

/** `text` is a name, a literal, a field, a function or an operator. "step" is ++ or --. */
export interface Expression extends Span {
  kind: "name" | "literal" | "call" | "field" | "index" | "step" | "unary" | "binary" | "assign" | "choice" | "group";
  text: string;
  parts: Expression[];
}

/** An array's type ends in "[]". The span is where the name is in scope. */
export interface Variable extends Span {
  name: string;
  type: string;
  qualifiers: string[];
  /** The token of its name. */
  at: number;
  hasValue: boolean;
}

export interface Statement extends Span {
  kind: "block" | "simple" | "jump" | "if" | "for" | "while" | "do" | "switch" | "label";
  /** Its own, and not its children's. */
  expressions: Expression[];
  declared: Variable[];
  children: Statement[];
  /** Whether it is the body of a branch or loop, where a second statement would need braces. */
  isBody: boolean;
  condition?: Expression;
  increment?: Expression;
}

/** The words that the parser must see. Any other is a name, though desktop GLSL or a later version may reserve it. */
const KEYWORDS = `const uniform in out inout highp mediump lowp precision invariant struct void true false if else for
  while do break continue return discard float int bool [bi]?vec[234] mat[234] sampler(2D|Cube)`;
const NEWER_KEYWORDS = String.raw`switch case default uint uvec[234] mat[234]x[234] [iu]?sampler(2D|3D|Cube)\w*`;
const anyOf = (words: string) => new RegExp(`^(${words.split(/\s+/).join("|")})$`);
const KEYWORD = { 100: anyOf(KEYWORDS), 300: anyOf(`${KEYWORDS} ${NEWER_KEYWORDS}`) };

type Node = Ast.AstNode;

/** Parses pieces of one list of tokens. Parsing is slow, so each function waits until it is needed. */
export class Reader {
  /** Every local variable and parameter that has been read, and each struct's fields. */
  readonly variables: Variable[] = [];
  readonly structs = new Map<string, Map<string, string>>();
  #tokenAt = new Map<number, number>();
  #spans = new WeakMap<object, Span>();

  constructor(
    readonly words: string[],
    readonly version: 100 | 300,
  ) {
    words.forEach((word, at) => words[at - 1] === "struct" && this.structs.set(word, new Map()));
  }

  /** Throws the parser's error. */
  #parse({ first, last }: Span, before = "", after = "") {
    const { words } = this;
    const inStruct: boolean[] = [];
    let [text, endsStruct] = [before, false];
    this.#tokenAt.clear();
    for (let at = first; at <= last; at++) {
      let word = words[at];
      const [previous, next] = [at > first ? words[at - 1] : ";", words[at + 1] ?? ";"];
      if (/^[a-z_]/i.test(word) && !KEYWORD[this.version].test(word)) {
        // The parser would take `a, b = 1;` or `i;` for a declaration of type a or i.
        const isBare = /^([;{}():]|else|do)$/.test(previous) && ",;[".includes(next) && !this.structs.has(word);
        word = isBare && !endsStruct ? `(_${word})` : `_${word}`;
      }
      if (word === "{") inStruct.push(previous === "struct" || words[at - 2] === "struct");
      endsStruct = word === "}" && inStruct.pop()!;
      for (let offset = 0; offset < word.length; offset++) this.#tokenAt.set(text.length + offset, at);
      text += `${word} `;
      // Nor can it read `a.b.length()`, so that becomes a field.
      if (previous === "." && next === "(") at += 2;
    }
    return parser.parse(text + after, { includeLocation: true, quiet: true }).program;
  }

  /** The parser's own locations are right for leaves alone. */
  #span(node: object): Span {
    let span = this.#spans.get(node);
    if (span) return span;
    const at =
      "whitespace" in node ? this.#tokenAt.get((node as Ast.LiteralNode).location?.start.offset ?? -1) : undefined;
    span = { first: at ?? Infinity, last: at ?? -1 };
    for (const [key, child] of Object.entries(node)) {
      if (key === "location" || !child || typeof child !== "object") continue;
      const { first, last } = this.#span(child);
      span = { first: Math.min(span.first, first), last: Math.max(span.last, last) };
    }
    if (this.words[span.last - 1] === "." && this.words[span.last + 1] === "(") span.last += 2;
    this.#spans.set(node, span);
    return span;
  }

  #word(node: object) {
    return this.words[this.#span(node).first];
  }

  #expression(node: Node): Expression {
    const span = this.#span(node);
    const made = (kind: Expression["kind"], text: string, ...parts: Node[]) => ({
      ...{ ...span, kind, text },
      parts: parts.map((part) => this.#expression(part)),
    });
    switch (node.type) {
      case "identifier":
        return made("name", this.#word(node));
      case "group":
        return span.first === span.last ? this.#expression(node.expression) : made("group", "", node.expression);
      case "unary":
        return made(node.operator.literal.length > 1 ? "step" : "unary", node.operator.literal, node.expression);
      case "binary":
      case "assignment":
        return made(node.type === "binary" ? "binary" : "assign", node.operator.literal, node.left, node.right);
      case "ternary":
        return made("choice", "", node.expression, node.left, node.right);
      case "function_call": {
        const given = node.args.filter(({ type }) => type !== "literal" && type !== "keyword");
        return made("call", this.#word(node) + (this.words[span.first + 1] === "[" ? "[]" : ""), ...given);
      }
      case "postfix":
        return this.#suffixed(this.#expression(node.expression), node.postfix);
      default:
        return made("literal", this.#word(node));
    }
  }

  /** The parser nests `a.b[0]` to the right. Here `a.b` is a node. */
  #suffixed(base: Expression, node: Node): Expression {
    if (node.type === "postfix") return this.#suffixed(this.#suffixed(base, node.expression), node.postfix);
    const span = { first: base.first, last: this.#span(node).last };
    if (node.type === "field_selection")
      return { ...span, kind: "field", text: this.#word(node.selection), parts: [base] };
    if (node.type !== "quantifier") return { ...span, kind: "step", text: this.#word(node), parts: [base] };
    return { ...span, kind: "index", text: "", parts: [base, this.#expression(node.expression)] };
  }

  #type({ specifier, quantifier }: Ast.TypeSpecifierNode) {
    const name = specifier.type === "struct" ? this.#struct(specifier) : this.#word(specifier);
    return quantifier?.length ? `${name}[]` : name;
  }

  #struct(node: Ast.StructNode) {
    const name = node.typeName ? this.#word(node.typeName) : `struct ${this.structs.size}`;
    const fields = node.declarations.flatMap(({ declaration: { specified_type: full, declarations } }) =>
      declarations.map((each) => this.#variable(each, full.specifier, full.qualifiers, 0)),
    );
    this.structs.set(name, new Map(fields.map((field) => [field.name, field.type])));
    return name;
  }

  #variable(
    node: { identifier: Ast.IdentifierNode; quantifier?: unknown[]; initializer?: Node },
    type: Ast.TypeSpecifierNode,
    qualifiers: object[] | undefined,
    scopeEnd: number,
  ): Variable {
    return {
      ...{ first: this.#span(node).last + 1, last: scopeEnd, at: this.#span(node.identifier).first },
      name: this.#word(node.identifier),
      type: this.#type(type) + (node.quantifier?.length ? "[]" : ""),
      qualifiers: qualifiers?.map((each) => this.#word(each)) ?? [],
      hasValue: Boolean(node.initializer),
    };
  }

  /** Add an expression or a declaration to a statement. Returns it if it is an expression. */
  #add(statement: Statement, node: Node | undefined, scopeEnd: number) {
    if (!node || node.type === "precision" || node.type === "function_prototype") return undefined;
    if (node.type !== "declarator_list" && node.type !== "condition_expression") {
      statement.expressions.push(this.#expression(node));
      return statement.expressions.at(-1);
    }
    const { specifier, qualifiers } = node.specified_type;
    this.#type(specifier);
    for (const each of node.type === "declarator_list" ? node.declarations : [node]) {
      statement.declared.push(this.#variable(each, specifier, qualifiers, scopeEnd));
      this.variables.push(statement.declared.at(-1)!);
      this.#add(statement, each.initializer, scopeEnd);
    }
    return undefined;
  }

  /** `scopeEnd` is the last token of the block that it is in. A body has none. */
  #statement(node: Node, scopeEnd?: number): Statement {
    const span = this.#span(node);
    const made: Statement = { ...span, kind: "simple", expressions: [], declared: [], children: [], isBody: !scopeEnd };
    const inner = (nodes: Node[]) => nodes.map((each) => this.#statement(each, span.last));
    switch (node.type) {
      case "compound_statement":
        return { ...made, kind: "block", children: inner(node.statements) };
      case "declaration_statement":
        this.#add(made, node.declaration, scopeEnd ?? span.last);
        return made;
      case "expression_statement":
        this.#add(made, node.expression, span.last);
        return made;
      case "if_statement":
        made.condition = this.#add(made, node.condition, span.last);
        return {
          ...made,
          kind: "if",
          children: [node.body, ...(node.else ?? []).slice(1)].map((each) => this.#statement(each)),
        };
      case "for_statement":
        this.#add(made, node.init, span.last);
        made.condition = this.#add(made, node.condition, span.last);
        made.increment = this.#add(made, node.operation, span.last);
        return { ...made, kind: "for", children: [this.#statement(node.body)] };
      case "while_statement":
      case "do_statement":
        made.condition = this.#add(made, "condition" in node ? node.condition : node.expression, span.last);
        return { ...made, kind: "condition" in node ? "while" : "do", children: [this.#statement(node.body)] };
      case "switch_statement":
        this.#add(made, node.expression, span.last);
        for (const { statements, ...label } of node.cases as Ast.SwitchCaseNode[]) {
          const own = { ...this.#span(label), expressions: [], children: [], isBody: false };
          made.children.push({ ...made, ...own, kind: "label" }, ...inner(statements));
        }
        return { ...made, kind: "switch" };
      default:
        this.#add(made, (node as Ast.ReturnStatementNode).expression, span.last);
        return { ...made, kind: "jump" };
    }
  }

  /** A block, or a declaration whose names last until `scopeEnd`. */
  statement(span: Span, scopeEnd = span.last) {
    const [{ body }] = this.#parse(span, "void f() { ", "}") as Ast.FunctionNode[];
    return this.#statement(body.statements[0], scopeEnd);
  }

  expression(span: Span) {
    const [{ body }] = this.#parse(span, "void f() { return ", "; }") as Ast.FunctionNode[];
    const found = this.#expression((body.statements[0] as Ast.ReturnStatementNode).expression);
    if (found.last !== span.last) throw new SyntaxError();
    return found;
  }

  /** The head of a function that ends at `scopeEnd`. */
  prototype(span: Span, scopeEnd: number) {
    const [{ prototype }] = this.#parse(span, "", "{}") as Ast.FunctionNode[];
    const given = (prototype.parameters ?? []).filter(({ specifier }) => this.#type(specifier) !== "void");
    const parameters = given.map((each) =>
      this.#variable(
        { ...each, identifier: each.identifier ?? each.specifier },
        each.specifier,
        each.qualifier,
        scopeEnd,
      ),
    );
    this.variables.push(...parameters.filter((_, at) => given[at].identifier));
    return { returns: this.#type(prototype.header.returnType.specifier), parameters };
  }
}
