// A file button that sends what is chosen, or dropped on it, to widgets/upload.py.

// Jupyter closes the connection on a message of over 10 MiB.
const CHUNK = 4 * 2 ** 20;

/**
 * Send the files end to end, in chunks that each say where they belong.
 * @param {object} model The picker's model.
 * @param {File[]} files
 */
async function send(model, files) {
  if (!files.length) return;
  const upload = { id: Math.random(), names: files.map((file) => file.name), sizes: files.map((file) => file.size) };
  const all = new Blob(files);
  // Python refuses an upload that is too large on seeing its sizes.
  const end = all.size > model.get("limit") ? 0 : all.size;
  try {
    for (let offset = 0; offset === 0 || offset < end; offset += CHUNK) {
      const chunk = await all.slice(offset, Math.min(offset + CHUNK, end)).arrayBuffer();
      model.send({ ...upload, offset }, undefined, [chunk]);
    }
  } catch {
    model.send({ ...upload, unreadable: true });
  }
}

export default {
  render({ model, el }) {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
    const button = Object.assign(document.createElement("button"), {
      className: "jupyter-widgets jupyter-button widget-button mod-primary",
      textContent: "Upload a sky",
      title: "Choose a panorama, a cube sheet, six faces or a zip, or drop them here",
    });
    button.onclick = () => input.click();
    input.onchange = () => {
      send(model, [...input.files]);
      input.value = ""; // so that the same file, edited, can be chosen again
    };
    button.ondragover = button.ondrop = (event) => {
      event.preventDefault();
      event.stopPropagation(); // or the notebook would take the drop
      if (event.type === "drop") send(model, [...event.dataTransfer.files]);
    };
    el.append(button, input);
  },
};
