// Small pieces of page. Text always goes in as text.

type Child = Node | string;
type Properties<Made> = { [Name in keyof Made]?: unknown };

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: NoInfer<Properties<HTMLElementTagNameMap[Tag]>> = {},
  ...children: Child[]
) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

export const div = (className: string, ...children: Child[]) => element("div", { className }, ...children);
export const span = (className: string, ...children: Child[]) => element("span", { className }, ...children);

export const button = (text: string, onclick: () => void) => element("button", { type: "button", onclick }, text);

export const TRANSPORT = {
  play: "M7 4.5v15l12-7.5z",
  pause: "M8.5 5v14M15.5 5v14",
  step: "M6 5.5v13l9-6.5zM19 5v14",
  reset: "M4.5 4v5.5H10M5 9.5A7.7 7.7 0 1 1 5.3 15.5",
};

/** Give an icon button its name, and its picture: an SVG path on a 24 x 24 grid, drawn as a line. */
export function setIcon(target: HTMLButtonElement, label: string, path: string) {
  if (target.title === label) return;
  const [svg, line] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  line.setAttribute("d", path);
  svg.append(line);
  target.title = target.ariaLabel = label;
  target.replaceChildren(svg);
}

export function iconButton(label: string, path: string, onclick: () => void) {
  const made = element("button", { type: "button", className: "nbsky-icon", onclick });
  setIcon(made, label, path);
  return made;
}

/**
 * Whether the page is in a sandbox with no origin, as under Jupyter's /files/. There a download fails without a word,
 * unless the sandbox allows it, which no script can find out.
 */
export function isSandboxed() {
  try {
    void document.cookie;
    return false;
  } catch {
    return true;
  }
}

/** Offer a file to be saved. */
export function download(file: Blob, name: string) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Set a property only if that changes it. Setting it to what it is would still repaint the element. */
export function update<Target, Key extends keyof Target>(target: Target, key: Key, value: Target[Key]) {
  if (target[key] !== value) target[key] = value;
}
