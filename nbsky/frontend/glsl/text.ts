// Source text as editors save it and browsers paste it. See also nbsky/glsl/text.py.

/** A backslash at the end of a line carries a // comment on to the next. */
export const COMMENT = /\/\/(?:\\\n|[^\n])*|\/\*[^]*?(?:\*\/|$)/g;

/** Without a BOM, with plain line ends, and with plain spaces for those that web pages use. */
export const clean = (source: string) =>
  source
    .replace(/\r\n?/g, "\n")
    .replace(/[\ufeff\u200b]/g, "")
    .replace(/[^\S\n\t ]/g, " ");

/** Spaces in place of the text, so that what follows keeps its offset and its line. */
export const blank = (text: string) => text.replace(/[^\n]/g, " ");

export const withoutComments = (source: string) => source.replace(COMMENT, blank);

/** Only code with a loop can run for ever. One may be in a file that it includes. */
export const mayLoop = (source: string) => /\b(for|while|include)\b/.test(withoutComments(source));

export const wordsOf = (text: string): string[] => text.match(/\w+/g) ?? [];

/** The line of an offset, from 1. */
export const lineAt = (text: string, offset: number) => text.slice(0, offset).split("\n").length;
