// Bundles nbsky/frontend into nbsky/static. hatch_build.py runs this at install; after an edit, use `npm run build`.

import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import zopfli from "@gfx/zopfli";
import { build, transform } from "esbuild";

const root = dirname(fileURLToPath(import.meta.url));
const frontend = join(root, "nbsky/frontend");
const output = join(root, "nbsky/static");

const BUNDLES = {
  "engine.js.gz": "engine.ts",
  "editor.js.gz": "widgets/workbench.ts",
  "inspector.js.gz": "inspector/inspector.ts",
  "textbook.js.gz": "textbook/textbook.ts",
  "draco.js.gz": "scene/models/draco.ts",
  "meshopt.js.gz": "scene/models/meshopt.ts",
  "formulas.js.gz": "ui/formulas.ts",
  "notebook-loader.js": "hosts/notebook-loader.ts",
  "page-loader.js": "hosts/page-loader.ts",
  "site.js": "site/site.ts",
  "site-embed.js": "site/embed.ts",
};
/** Python makes pythreejs materials of these, for users to read and edit. */
const MATERIALS = ["triangle.vert.glsl", "reveal.frag.glsl", "trail.frag.glsl"];

/** Python puts these in the pages that it writes. */
const STYLE_SHEETS = ["site.css", "gradebook.css"];
/** The oldest browsers that nbsky works in. Newer syntax, such as nested CSS, is rewritten for them. */
const target = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).config.oldestBrowsers;

const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");
const shader = (path) =>
  read(path).replace(/^#include "(.+)"\n/gm, (_, name) => shader(join(frontend, "shaders", name)));

/** Zopfli's gzip is 4% smaller than zlib's best, but too slow for MathJax. */
const gzip = (name, contents) =>
  name.startsWith("formulas") ? gzipSync(contents) : zopfli.gzipAsync(contents, { numiterations: 1 });

const textFiles = {
  name: "text files",
  setup({ onLoad }) {
    onLoad({ filter: /\.glsl$/ }, ({ path }) => {
      // Nobody reads the others in a page, and their comments would be 3.6 kB of the engine.
      const isRead = MATERIALS.includes(basename(path));
      return { contents: isRead ? shader(path) : shader(path).replace(/ *\/\/.*|^ +/gm, ""), loader: "text" };
    });
    // Draco's decoder runs in a worker, which is made from these.
    onLoad({ filter: /draco_wasm_wrapper\.js$/ }, ({ path }) => ({ contents: read(path), loader: "text" }));
    onLoad({ filter: /\.wasm$/ }, ({ path }) => ({ contents: readFileSync(path), loader: "binary" }));
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(read(path), { loader: "css", minify: true, target });
      return { contents: code, loader: "text" };
    });
  },
};

rmSync(output, { recursive: true, force: true });
mkdirSync(output);
const packages = new Set();
for (const [name, entry] of Object.entries(BUNDLES)) {
  const options = { bundle: true, minify: true, format: "esm", target, write: false, metafile: true };
  const { outputFiles, metafile } = await build({
    ...options,
    ...(name.startsWith("site") && { format: "iife" }), // A page on a disk may not import a module.
    absWorkingDir: root,
    entryPoints: [join(frontend, entry)],
    plugins: [textFiles],
    // DRACOLoader works out default addresses as it loads. None of them is used.
    // MathJax would read its version from a file, and take JupyterLab's copy for its own.
    define: { "import.meta.url": '"file:///"', PACKAGE_VERSION: '"3"', MathJax: "undefined" },
  });
  const [{ contents }] = outputFiles;
  writeFileSync(join(output, name), name.endsWith(".gz") ? await gzip(name, contents) : contents);
  for (const path of Object.keys(metafile.inputs)) packages.add(/^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
}
for (const name of STYLE_SHEETS) {
  const { code } = await transform(read(join(frontend, "site", name)), { loader: "css", minify: true, target });
  writeFileSync(join(output, name), code);
}
for (const name of [...MATERIALS, "showing.glsl"])
  writeFileSync(join(output, name), shader(join(frontend, "shaders", name)));

const licences = [...packages].filter(Boolean).map((folder) => {
  const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
  // The GLSL parser's package has no such file, and names its licence in package.json.
  const { name, license, author } = JSON.parse(read(join(root, folder, "package.json")));
  return `${name}\n\n${file ? read(join(root, folder, file)) : `Copyright ${author}. ${license} licence.\n`}`;
});
// three.js carries these two inside its own package, without their licence files.
licences.push(
  "draco\n\nCopyright The Draco Authors. Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0\n",
  `meshoptimizer\n\n${read(join(root, "node_modules/three/examples/jsm/libs/meshopt_decoder.module.js")).match(/^(\/\/.*\n)+/)[0]}`,
);
writeFileSync(join(output, "LICENSES.txt"), licences.sort().join(`\n${"-".repeat(80)}\n`));
