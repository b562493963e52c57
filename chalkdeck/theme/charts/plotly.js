/* A Plotly chart, in the theme's type and at the size of its room. It is published after plotly.js. */
/* global Plotly */
(() => {
  const DEFAULT_BACKGROUND = "#E5ECF6";

  // Into the template, so that whatever the author has set wins.
  function applyTheme(layout, style) {
    const [ink, rule, paper] = ["--ink", "--rule", "--paper"].map((name) => style.getPropertyValue(name).trim());
    const size = parseFloat(style.fontSize);
    const template = ((layout.template ??= {}).layout ??= {});
    template.font = { ...template.font, family: style.fontFamily, size };
    template.hoverlabel = { ...template.hoverlabel, font: { size } };
    for (const trace of layout.template.data?.scatter ?? []) trace.marker = { size: size / 2, ...trace.marker };
    // WebGL draws its labels larger.
    for (const axis of ["xaxis", "yaxis", "zaxis"]) Object.assign(template.scene?.[axis] ?? {}, { tickfont: { size: size * 0.6 } });
    template.margin = { l: size, r: size, b: size, t: size * (layout.title?.text ? 3 : 1.5) };
    if (!layout.title?.text && layout.margin?.t === 60) layout.margin.t = size * 2; // Plotly Express keeps room for one.
    if (template.plot_bgcolor !== DEFAULT_BACKGROUND) return;
    Object.assign(template, { paper_bgcolor: paper, plot_bgcolor: paper });
    template.font.color = ink;
    for (const axis of [template.xaxis, template.yaxis]) Object.assign(axis ?? {}, { gridcolor: rule, zerolinecolor: rule });
  }

  // A picture can follow the width of the paper, and it keeps what WebGL drew.
  async function freeze(element, plot, size) {
    const address = await Plotly.toImage(plot, { format: "svg", ...size });
    Plotly.purge(plot);
    element.innerHTML = decodeURIComponent(address.slice(address.indexOf(",") + 1));
  }

  chalkdeck.widget(async (element, { data, layout = {}, frames }) => {
    const { style, size } = await chalkdeck.chartRoom(element);
    applyTheme(layout, style);
    const plot = element.appendChild(chalkdeck.make("div", { className: "drawing" }));
    const config = { displaylogo: false, showSendToCloud: false, modeBarButtonsToRemove: ["sendChartToCloud"] };
    await Plotly.newPlot(plot, { data, layout: { ...layout, ...size }, frames, config });
    if (window.chalkdeckPrinting) return freeze(element, plot, size);
    new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = element;
      if (!width || (width === size.width && height === size.height)) return;
      Object.assign(size, { width, height });
      Plotly.relayout(plot, { width, height });
    }).observe(element);
  });
})();
