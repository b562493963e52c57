/* A Plotly chart, in the theme's type and at the size of its room. It is published after plotly.js. */
/* global Plotly */
(() => {
  const DEFAULT_BACKGROUND = "#E5ECF6";
  const UNSEEN_SIZE = { width: 1100, height: 460 }; // For a slide that is not laid out yet.

  const sizeOf = ({ clientWidth: width, clientHeight: height }) => (width && height ? { width, height } : UNSEEN_SIZE);

  // Into the template, so that whatever the author has set wins.
  function applyTheme(layout, style) {
    const [ink, rule, paper] = ["--ink", "--rule", "--paper"].map((name) => style.getPropertyValue(name).trim());
    const size = parseFloat(style.fontSize);
    const template = ((layout.template ??= {}).layout ??= {});
    template.font = { ...template.font, family: style.fontFamily, size };
    template.hoverlabel = { ...template.hoverlabel, font: { size } };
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
    const style = getComputedStyle(element);
    // Labels are measured once, so their font must be in.
    await Promise.allSettled([document.fonts.load(`${style.fontSize} ${style.fontFamily}`)]);
    applyTheme(layout, style);
    const plot = element.appendChild(chalkdeck.make("div", { className: "drawing" }));
    let size = sizeOf(element);
    const config = { displaylogo: false, showSendToCloud: false, modeBarButtonsToRemove: ["sendChartToCloud"] };
    await Plotly.newPlot(plot, { data, layout: { ...layout, ...size }, frames, config });
    if (window.chalkdeckPrinting) return freeze(element, plot, size);
    new ResizeObserver(() => {
      const { width, height } = sizeOf(element);
      if (!element.clientWidth || (width === size.width && height === size.height)) return;
      Plotly.relayout(plot, (size = { width, height }));
    }).observe(element);
  });
})();
