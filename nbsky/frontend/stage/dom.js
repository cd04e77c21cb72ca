// Small pieces of page. Text always goes in as text.

const styles = new Set();

/** @param {string} css A style sheet to add to the page, once. */
export function addStyle(css) {
  if (!styles.has(css)) document.head.append(element("style", "", css));
  styles.add(css);
}

/**
 * @param {string} tag The element's name.
 * @param {string} [className] Its classes.
 * @param {string} [text] Its text.
 * @returns {HTMLElement} A new element.
 */
export function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * @param {string} label What it does, for the tooltip and screen readers.
 * @param {string} path An SVG path on a 24 x 24 grid, drawn as a line.
 * @param {() => void} action What a click does.
 * @returns {HTMLButtonElement} A round button with an icon.
 */
export function iconButton(label, path, action) {
  const button = Object.assign(element("button", "nbsky-button"), { type: "button", title: label, ariaLabel: label });
  const [svg, line] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  line.setAttribute("d", path);
  svg.append(line);
  button.append(svg);
  button.addEventListener("click", (event) => {
    event.stopPropagation(); // Not a click on the picture.
    action();
  });
  return button;
}
