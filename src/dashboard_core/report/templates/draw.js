const charts = JSON.parse(document.getElementById("charts").textContent);
for (const [name, chart] of Object.entries(charts)) {
  Plotly.newPlot(name, chart.data, chart.layout, {
    displaylogo: false,
    showSendToCloud: false,
    typesetMath: false,
    modeBarButtons: [["toImage", "zoom2d", "resetScale2d"]],
    toImageButtonOptions: { filename: name, format: "svg" },
  });
}
