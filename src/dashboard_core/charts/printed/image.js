// Printed figures as images. The dashboard runs this in the visitor's browser, and reports in one of their own.

// Plotly measures text in the page, so the page needs the font too.
window.loadPrintFonts = async (fonts) => {
  if (!document.getElementById("print-fonts")) {
    document.head.append(Object.assign(document.createElement("style"), { id: "print-fonts", textContent: fonts }));
  }
  await Promise.all(["400", "700"].map((weight) => document.fonts.load(`${weight} 10px Arimo`)));
};

window.saveImage = (image, download) => {
  const href = URL.createObjectURL(image);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
};

window.printedImage = async ({ figure, fonts, caption, dpi }, kind) => {
  const { width, height } = figure.layout;
  await loadPrintFonts(fonts);
  const drawn = await Plotly.toImage({ ...figure, config: { typesetMath: false } }, { format: "svg", width, height, imageDataOnly: true });
  const svg = new DOMParser().parseFromString(drawn, "image/svg+xml").documentElement;
  for (const [tag, textContent] of [["style", fonts], ["title", caption]]) {
    svg.prepend(Object.assign(document.createElementNS(svg.namespaceURI, tag), { textContent }));
  }
  svg.setAttribute("text-rendering", "geometricPrecision");
  svg.setAttribute("width", `${((width * 25.4) / 96).toFixed(2)}mm`);
  svg.setAttribute("height", `${((height * 25.4) / 96).toFixed(2)}mm`);
  const vector = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  if (kind === "svg") return vector;

  const picture = Object.assign(new Image(), { src: URL.createObjectURL(vector) });
  await picture.decode();
  // A browser draws nothing on a canvas taller than this.
  const scale = Math.min(dpi / 96, 32000 / height);
  const canvas = Object.assign(document.createElement("canvas"), { width: Math.round(width * scale), height: Math.round(height * scale) });
  const context = canvas.getContext("2d", { alpha: false });
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(picture.src);
  const png = await new Promise((done) => canvas.toBlob(done));

  // Journals read the resolution from a pHYs chunk, which a canvas does not write. It follows the 33 bytes of header.
  const chunk = new DataView(new ArrayBuffer(21));
  const perMetre = Math.round((96 * scale) / 0.0254);
  [9, 0x70485973, perMetre, perMetre, 1 << 24].forEach((value, place) => chunk.setUint32(4 * place, value));
  let crc = ~0;
  for (let bit = 32; bit < 17 * 8; bit++) {
    if (bit % 8 === 0) crc ^= chunk.getUint8(bit / 8);
    crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  chunk.setUint32(17, ~crc);
  return new Blob([png.slice(0, 33), chunk, png.slice(33)], { type: "image/png" });
};
