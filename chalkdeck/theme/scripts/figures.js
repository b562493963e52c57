/* Fills in the figures. A page has only their empty frames; each drawing is a script, which loads from file:// too. */
(() => {
  const MISSING = "svg.plot[data-figure]:not(.drawn)";
  const AT_ONCE = 3; // Leaves a connection free for a figure that is wanted now.
  const RETRY = 3000;
  const drawings = new Map(); // By the address of a script, the markup that it gave.
  const loading = new Map();
  let queue = [];
  let fetching = 0;
  let retry;

  const missingFigures = (...holders) => holders.flatMap((holder) => [...(holder?.querySelectorAll(MISSING) ?? [])]);

  // Resolves when the script has run or failed.
  function fetchDrawing(address) {
    if (!loading.has(address)) {
      const script = window.chalkdeck.make("script", { src: address });
      const ended = new Promise((resolve) => {
        script.onload = script.onerror = () => {
          loading.delete(address);
          script.remove();
          resolve();
        };
      });
      loading.set(address, ended);
      document.head.append(script);
    }
    return loading.get(address);
  }

  // In place of a drawing that has not come.
  function describeFigure(figure) {
    if (figure.firstChild) return;
    figure.innerHTML = '<foreignObject width="100%" height="100%"><div class="described" dir="auto"></div></foreignObject>';
    figure.querySelector(".described").textContent = figure.getAttribute("aria-label");
  }

  async function load(figure) {
    const address = new URL(figure.dataset.figure, location.href).href;
    if (!drawings.has(address)) await fetchDrawing(address);
    if (!figure.matches(MISSING)) return;
    if (drawings.has(address)) {
      // A drawing may be shown twice, so its ids get a prefix where it has this mark.
      figure.innerHTML = drawings.get(address).replaceAll("\x01", figure.dataset.prefix);
      figure.classList.add("drawn");
    } else {
      describeFigure(figure);
      clearTimeout(retry);
      retry = setTimeout(loadInBackground, RETRY);
    }
    figure.dispatchEvent(new Event("chalkdeck-figure", { bubbles: true }));
  }

  // Resolves when each figure in these elements is drawn, or described because it failed.
  const loadFigures = (...holders) => Promise.all(missingFigures(...holders).map(load));

  function nearestFirst(figures) {
    const slides = window.Reveal?.getSlides() ?? [];
    const here = slides.indexOf(window.Reveal?.getCurrentSlide());
    const distances = new Map(slides.map((slide, index) => [slide, Math.abs(index - here - 0.25)]));
    const distance = (figure) => distances.get(figure.closest(".slides > section")) ?? 0;
    return figures.sort((one, other) => distance(one) - distance(other));
  }

  async function workThroughQueue() {
    for (fetching++; queue.length; ) await load(queue.shift());
    fetching--;
  }

  // All of them, so that a jump, a search, printing or a lost network finds them there.
  function loadInBackground() {
    queue = nearestFirst(missingFigures(document));
    while (queue.length && fetching < AT_ONCE) workThroughQueue();
  }

  // What is on the screen has the network to itself until its fonts are in and it is painted.
  function announceFirstPaint() {
    document.body.getBoundingClientRect(); // Laying out asks for the fonts.
    const announce = () => document.dispatchEvent(new Event("chalkdeck-painted"));
    document.fonts.ready.then(() => requestAnimationFrame(() => setTimeout(announce)));
  }

  Object.assign(window.chalkdeck, {
    missingFigures,
    loadFigures,
    describeFigure,
    figure: (markup) => drawings.set(document.currentScript.src, markup),
  });

  // Printing cannot wait.
  addEventListener("beforeprint", () => missingFigures(document).forEach(describeFigure));
  document.addEventListener("slidechanged", () => nearestFirst(queue));
  document.addEventListener(window.Reveal ? "ready" : "DOMContentLoaded", announceFirstPaint);
  document.addEventListener("chalkdeck-painted", loadInBackground);
})();
