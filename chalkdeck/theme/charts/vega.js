/* An Altair chart, in the theme's type and at the size of its room. It is published after Vega. */
/* global vegaEmbed */
(() => {
  const SCALED_TEXT = 18; // In a chart of several views, which keeps its shape and is scaled as a whole.
  const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#3b4654", "#b8a900", "#8a3ba8", "#8993a0"];

  function isOneView(chart) {
    const isFaceted = ["row", "column", "facet"].some((channel) => chart.encoding?.[channel]);
    return Boolean(chart.mark || chart.layer) && !isFaceted;
  }

  // The chart's own config wins over this one.
  function theme(style, size) {
    const [ink, rule] = ["--ink", "--rule"].map((name) => style.getPropertyValue(name).trim());
    const words = { labelFontSize: size * 0.9, titleFontSize: size, titleFontWeight: 600, labelColor: ink, titleColor: ink };
    return {
      background: "transparent",
      font: style.fontFamily,
      axis: { ...words, gridColor: rule, labelLimit: size * 16, labelSeparation: size / 2 },
      legend: { ...words, labelLimit: size * 14 },
      header: words,
      title: { fontSize: size * 1.1, color: ink },
      text: { fontSize: size * 0.9 },
      mark: { color: PALETTE[0] },
      range: { category: PALETTE },
    };
  }

  chalkdeck.widget(async (element, chart) => {
    const { style, size: { width, height } } = await chalkdeck.chartRoom(element);
    const [holder, controls] = ["drawing", "controls"].map((className) => chalkdeck.make("div", { className }));
    element.append(holder, controls);
    const fills = isOneView(chart);
    const isSized = typeof chart.width === "number" && typeof chart.height === "number";
    const size = { width: isSized ? Math.min(width, (height * chart.width) / chart.height + 150) : width, height };
    if (fills) Object.assign(chart, size, { autosize: { type: "fit", contains: "padding" } });
    const config = theme(style, fills ? parseFloat(style.fontSize) : SCALED_TEXT);
    await vegaEmbed(holder, chart, { renderer: "svg", actions: false, bind: controls, config });
  });
})();
