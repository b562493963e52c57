/* In a previewed page: swaps in the slides that changed, and shows problems over the deck. */
(() => {
  const frame = document.currentScript.dataset.frame;
  let versions = document.currentScript.dataset.slides.split(" ").filter(Boolean);
  let socket;
  let applying = Promise.resolve(); // Updates take turns, as each builds on the one before.
  const saved = `chalkdeck ${location.pathname}`;
  const sections = () => [...document.querySelectorAll(".reveal .slides > section")];
  const position = () => ({ id: Reveal.getCurrentSlide()?.id, ...Reveal.getIndices() });

  // By id, since slides may have been added before it; by number if its title was edited.
  function goTo({ id, h, f }) {
    const slides = sections();
    const index = slides.findIndex((slide) => slide.id === id);
    Reveal.slide(index < 0 ? Math.min(h, slides.length - 1) : index, 0, f ?? -1);
  }

  function reload() {
    socket.onmessage = socket.onclose = null;
    if (window.Reveal?.isReady()) sessionStorage.setItem(saved, JSON.stringify(position()));
    location.reload();
  }

  function parse(html) {
    const template = document.createElement("template");
    template.innerHTML = html;
    return template.content.firstElementChild;
  }

  const isPlain = (slide) =>
    !slide.querySelector("[data-src]") &&
    slide.getAttributeNames().every((name) => !/^data-(?!index-|fragment)/.test(name));
  const kind = (slide) => slide.className.replace(/\b(past|present|future)\b/g, "").trim();

  // Replaces only what differs, so that a figure beside an edited word is not laid out again.
  function morph(old, next) {
    if (old.childNodes.length !== next.childNodes.length) return old.replaceChildren(...next.childNodes);
    [...next.childNodes].forEach((child, index) => {
      const before = old.childNodes[index];
      if (before.isEqualNode(child)) return;
      const isFrame = [before, child].every((node) => node.matches?.(".frame, .room, .body"));
      if (isFrame && before.className === child.className) morph(before, child);
      else before.replaceWith(child);
    });
  }

  async function patch({ slides, html }) {
    const old = sections();
    // A script would not run if it were swapped in.
    const hasScript = Object.values(html).some((slide) => /<script/i.test(slide));
    if (hasScript || !old.length || old.length !== versions.length) return reload();
    const kept = new Map(versions.map((version, index) => [version, old[index]]));
    const next = slides.map((version) => kept.get(version) ?? parse(html[version]));
    await window.chalkdeck.loadFigures?.(...next.filter((slide) => !slide.isConnected)); // So that nothing flashes.
    const [before, holder] = [position(), old[0].parentNode];
    const edited = (slide, index) =>
      !slide.isConnected &&
      slide.id === old[index].id &&
      kind(slide) === kind(old[index]) &&
      [slide, old[index]].every(isPlain);
    if (next.length === old.length && next.every((s, i) => s === old[i] || edited(s, i))) {
      // The usual edit. It spares reveal.js a pass over the whole deck.
      next.forEach((slide, index) => {
        if (slide === old[index]) return;
        morph(old[index], slide);
        Reveal.syncFragments(old[index]);
      });
      if (Reveal.getCurrentSlide().querySelector(".fragment")) Reveal.navigateFragment(before.f ?? -1);
    } else {
      old.filter((slide) => !next.includes(slide)).forEach((slide) => slide.remove());
      next.forEach((slide, index) => {
        if (holder.children[index] !== slide) holder.insertBefore(slide, holder.children[index] ?? null);
      });
      Reveal.sync();
      goTo(before);
    }
    versions = slides;
    window.chalkdeck?.refresh();
  }

  function element(tag, style, ...children) {
    const made = document.createElement(tag);
    made.style.cssText = style;
    made.append(...children);
    return made;
  }

  function show(problems) {
    document.getElementById("chalkdeck-problems")?.remove();
    if (!problems.length) return;
    const panel = element(
      "div",
      `position: fixed; inset: auto 24px 24px; z-index: 1000; max-height: 60vh; overflow: auto;
       padding: 6px 24px; border-left: 8px solid #ff6b57; border-radius: 10px; color: #fff;
       background: #2a1215f2; box-shadow: 0 8px 40px #0006; font: 19px/1.4 system-ui, sans-serif`,
      ...problems.map(({ place, message, detail }) =>
        element(
          "div",
          "margin: 14px 0; white-space: pre-wrap",
          element("strong", "color: #ffb4a8", `${place}: `),
          message,
          element("div", "font: 15px/1.5 ui-monospace, monospace; opacity: 0.8", detail),
        ),
      ),
    );
    panel.id = "chalkdeck-problems";
    panel.role = "alert";
    document.body.append(panel);
  }

  async function apply(update) {
    if (update.frame !== frame) return reload();
    if (update.slides.join() !== versions.join()) await patch(update);
    show(update.problems);
    document.dispatchEvent(new Event("chalkdeck-built"));
  }

  function connect() {
    const page = encodeURIComponent(decodeURIComponent(location.pathname));
    socket = new WebSocket(`ws://${location.host}/_preview?page=${page}`);
    socket.onopen = () => socket.send(versions.join(" "));
    socket.onmessage = ({ data }) => (applying = applying.then(() => apply(JSON.parse(data))).catch(reportError));
    socket.onclose = () => {
      show([{ place: "chalkdeck serve", message: "stopped; this page no longer follows your edits", detail: "" }]);
      setTimeout(connect, 1000);
    };
  }

  function start() {
    const before = sessionStorage.getItem(saved);
    sessionStorage.removeItem(saved);
    if (before && window.Reveal) goTo(JSON.parse(before));
    connect();
  }

  if (window.Reveal) Reveal.on("ready", start);
  else start();
})();
