"use strict";
(async () => {
  const config = {
    responsive: true,
    displaylogo: false,
    modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
  };
  const plots = [...document.querySelectorAll("figure[data-name]")].map((figure) => {
    const area = figure.querySelector(".plot");
    const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
    // Reserve the room first, so that the page does not jump as plots appear.
    area.style.height = `${layout.height ?? 400}px`;
    const save = figure.querySelector(".save");
    save.addEventListener("click", () =>
      Plotly.downloadImage(area, {
        format: "svg",
        filename: figure.dataset.name,
        width: area.clientWidth,
        height: area.clientHeight,
      }),
    );
    return { area, save, data, layout };
  });
  for (const { area, save, data, layout } of plots) {
    // Let the browser answer the reader between plots.
    await new Promise((resume) => setTimeout(resume));
    await Plotly.newPlot(area, data, layout, config);
    save.disabled = false;
  }
  document.body.dataset.drawn = "true";
})();
