const charts = JSON.parse(document.getElementById("charts").textContent);
const fonts = document.getElementById("print-fonts").textContent;
loadPrintFonts(fonts).then(() => {
  for (const [name, order] of Object.entries(charts)) {
    const save = (kind, icon) => ({
      name: kind,
      title: `Save as ${kind.toUpperCase()}`,
      icon,
      click: async () => saveImage(await printedImage({ ...order, fonts }, kind), `${name}.${kind}`),
    });
    Plotly.newPlot(name, structuredClone(order.figure.data), structuredClone(order.figure.layout), {
      displaylogo: false,
      showSendToCloud: false,
      typesetMath: false,
      modeBarButtons: [[save("svg", Plotly.Icons.disk), save("png", Plotly.Icons.camera)]],
    });
  }
});
