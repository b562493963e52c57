/* The page to read: folds the answers, starts widgets and figures as they come near, and lets wide parts scroll. */
(() => {
  const { words, make } = window.chalkdeck;

  function fold(label, parts) {
    if (!parts.length) return;
    const details = make("details", { className: "folded" }, make("summary", {}, label));
    parts[0].before(details);
    details.append(make("div", { className: "flow" }, ...parts));
  }

  function foldAnswers() {
    // In class, a pause after a question holds its answer back.
    for (const pause of document.querySelectorAll(".flow > :is(.predict, .exercise) ~ .pause")) {
      if (pause.parentNode.parentNode.matches(".folded")) continue;
      const siblings = [...pause.parentNode.children];
      fold(words.show_answer, siblings.slice(siblings.indexOf(pause) + 1));
    }
    for (const answer of document.querySelectorAll(".box.fragment")) {
      if (!answer.closest(".folded")) fold(answer.matches(".solution") ? words.solution : words.show_answer, [answer]);
    }
  }

  document.addEventListener("DOMContentLoaded", () => {
    foldAnswers();
    document.querySelector(".contents details")?.toggleAttribute("open", innerWidth >= 1180);
    for (const table of document.querySelectorAll("main table:not(.live)")) {
      const holder = make("div", { className: "wide" });
      table.replaceWith(holder);
      holder.append(table);
    }
    // What scrolls must be within reach of the keyboard.
    const scrolling = new ResizeObserver((entries) => {
      for (const { target } of entries) {
        if (target.scrollWidth > target.clientWidth + 1) target.tabIndex = 0;
        else target.removeAttribute("tabindex");
      }
    });
    for (const part of document.querySelectorAll("main :is(.wide, pre, .figure, .katex-display)")) scrolling.observe(part);
    const near = new IntersectionObserver(
      (entries) => entries.forEach((entry) => entry.isIntersecting && chalkdeck.startWidgets(entry.target)),
      { rootMargin: "100%" },
    );
    for (const section of document.querySelectorAll("section:has(.widget, svg.plot)")) near.observe(section);
  });
})();
