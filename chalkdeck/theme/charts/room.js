/* What the charts of both libraries share. It is published before each one's widget. */

// Resolves to a chart's size and style, once its font is in: labels are measured only once.
chalkdeck.chartRoom = async (element) => {
  const style = getComputedStyle(element);
  await Promise.allSettled([document.fonts.load(`${style.fontSize} ${style.fontFamily}`)]);
  // reveal.js lays out only the slides near the current one.
  const slide = element.closest("section") ?? element;
  const { display } = slide.style;
  if (display === "none") slide.style.display = "block";
  const { clientWidth: width, clientHeight: height } = element;
  slide.style.display = display;
  return { style, size: width && height ? { width, height } : { width: 800, height: 450 } };
};
