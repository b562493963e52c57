/* Starts reveal.js, numbers the slides, shrinks full ones to fit, and steps through code. */
(() => {
  const SMALLEST = 0.01;
  const MOST_AIR = 32;
  let fitted = new WeakSet();

  // Content that is too wide for its column or box spills over its neighbour, so each counts.
  const overflows = (body) =>
    body.scrollHeight > body.clientHeight + 1 ||
    [body, ...body.querySelectorAll(".flow")].some((box) => box.scrollWidth > box.clientWidth + 1);

  // Shares some of the spare room among the gaps, so that a short slide is not top-heavy.
  function spread(body) {
    const last = body.lastElementChild;
    if (!last) return;
    const spare = body.clientHeight - last.offsetTop - last.offsetHeight;
    const parts = body.querySelectorAll(":scope > :not(.pause), :scope > .pause > *").length;
    body.style.setProperty("--air", `${Math.max(0, Math.min(MOST_AIR, spare / (parts + 1)))}px`);
  }

  function fit(slide) {
    const body = slide.querySelector(".body");
    if (!body || fitted.has(body) || !slide.offsetHeight) return;
    fitted.add(body);
    for (const property of ["--fit", "--air"]) body.style.removeProperty(property);
    if (!overflows(body)) return spread(body);
    let [fits, tooLarge] = [SMALLEST, 1];
    while (tooLarge / fits > 1.01) {
      const scale = Math.sqrt(fits * tooLarge);
      body.style.setProperty("--fit", scale);
      if (overflows(body)) tooLarge = scale;
      else fits = scale;
    }
    body.style.setProperty("--fit", fits);
  }

  function stepCode(slide) {
    for (const code of slide.querySelectorAll("pre[data-lines]")) {
      const step = [...code.querySelectorAll(".step.visible")].at(-1) ?? code;
      const lines = step.dataset.lines.split(",").filter(Boolean).map(Number);
      code.querySelectorAll(".line").forEach((line, index) => {
        line.classList.toggle("dim", lines.length > 0 && !lines.includes(index + 1));
      });
    }
  }

  function update() {
    const current = Reveal.getCurrentSlide();
    const many = Reveal.isOverview() || Reveal.isPrintView() || Reveal.isScrollView();
    (many ? Reveal.getSlides() : [current]).filter(Boolean).forEach(fit);
    if (current) stepCode(current);
  }

  function refresh() {
    Reveal.getSlides().forEach((slide, index) => {
      const number = slide.querySelector(".page-number")?.dataset;
      if (number && number.number !== String(index + 1)) number.number = index + 1;
    });
    update();
  }

  function refit() {
    fitted = new WeakSet();
    if (Reveal.isReady()) update();
  }

  // A course's own script may change the options before the page has loaded.
  window.chalkdeck = {
    refresh,
    options: {
      width: 1280,
      height: 720,
      margin: 0,
      minScale: 0.05,
      maxScale: 10,
      center: false,
      controls: false,
      hash: true,
      transition: "none",
      backgroundTransition: "none",
      scrollActivationWidth: null,
      pdfMaxPagesPerSlide: 1,
      pdfSeparateFragments: false,
      plugins: [],
    },
  };

  document.addEventListener("DOMContentLoaded", async () => {
    const { options } = window.chalkdeck;
    if (window.RevealNotes) options.plugins.push(window.RevealNotes);
    // Fonts and images change the size of things when they arrive.
    document.fonts.addEventListener("loadingdone", refit);
    for (const event of ["load", "loadedmetadata"]) document.addEventListener(event, refit, true);
    Reveal.on("pdf-ready", refit);
    await Reveal.initialize(options);
    for (const event of ["slidechanged", "fragmentshown", "fragmenthidden", "overviewshown"]) {
      Reveal.on(event, update);
    }
    refresh();
  });
})();
