// How much a shader can loop, as far as a glance at its text tells.

const COUNTED =
  /^\s*(?:int|float)\s+(\w+)\s*=\s*(-?[\d.]+)\s*;\s*\1\s*<=?\s*([\d.]+)\s*;\s*(?:\1\s*\+\+|\+\+\s*\1|\1\s*\+=\s*1\.?0?)\s*$/;

/**
 * @param {{sources: Record<string, string>}} description A shader's.
 * @returns {number} The turns of its innermost loop if all were nested: 1 with no loop, and Infinity if unknown.
 */
export function turns({ sources }) {
  const headers = [
    ...Object.values(sources)
      .join("\n")
      .matchAll(/\b(?:for|while)\s*\(([^)]{0,200})/g),
  ];
  return headers.reduce((product, [, header]) => {
    const [, , from, to] = header.match(COUNTED) ?? [];
    return product * (Math.max(2, to - from + 1) || Infinity);
  }, 1);
}
