/* Keeps each slide's drawing, shows it, and shares it with the speaker view. */
(() => {
  const { room } = window.chalkdeck;
  const STORE = `chalkdeck ink ${location.pathname}`;
  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const sheet = svg("svg");
  const earlier = new Map(); // By a slide's id, its drawings before each change.
  let drawings = new Map(); // By a slide's id, its strokes: { ink, path } in the slide's own units.
  let channel;

  const slideId = () => Reveal.getCurrentSlide()?.id;
  const strokes = () => drawings.get(slideId()) ?? [];

  function paint() {
    const wanted = strokes();
    while (sheet.children.length > wanted.length) sheet.lastChild.remove();
    wanted.forEach(({ ink, path }, index) => {
      const line = sheet.children[index] ?? sheet.appendChild(svg("path"));
      if (line.getAttribute("d") !== path) line.setAttribute("d", path);
      line.dataset.ink = ink;
    });
    if (wanted.length) attach();
  }

  // Beside the slides and not in one: it scales with them, and the preview does not replace it.
  const attach = () => sheet.isConnected || Reveal.getSlidesElement().append(sheet);

  function set(changed) {
    drawings.set(slideId(), changed);
    channel?.postMessage({ drawings: [[slideId(), changed]] });
    paint();
  }

  const remember = () => earlier.set(slideId(), [...(earlier.get(slideId()) ?? []), strokes()]);
  const undo = () => set(earlier.get(slideId())?.pop() ?? strokes().slice(0, -1));

  function erase() {
    if (!strokes().length) return;
    remember();
    set([]);
  }

  function keepAcrossReloads() {
    const store = () => sessionStorage.setItem(STORE, JSON.stringify([...drawings]));
    try {
      drawings = new Map(JSON.parse(sessionStorage.getItem(STORE)));
      addEventListener("pagehide", () => drawings.size && store());
    } catch {
      // A browser may refuse storage to a framed deck; drawings then last until it is reloaded.
    }
  }

  function mirror() {
    channel = new BroadcastChannel(STORE);
    channel.onmessage = ({ data }) => {
      if (data.drawings) {
        for (const [id, drawing] of data.drawings) {
          drawings.set(id, drawing);
          earlier.delete(id);
        }
        paint();
      } else if (!Reveal.isSpeakerNotes()) channel.postMessage({ drawings: [...drawings] });
    };
    if (Reveal.isSpeakerNotes()) channel.postMessage({}); // Asks for the projector's drawings.
  }

  room.ink = { sheet, attach, strokes, set, remember, undo, erase };
  room.whenPresenting(() => {
    if (Reveal.isScrollView()) return;
    sheet.setAttribute("class", "ink");
    sheet.setAttribute("aria-hidden", "true");
    if (!Reveal.isSpeakerNotes()) keepAcrossReloads();
    if (window.RevealNotes) mirror();
    Reveal.on("slidechanged", paint);
    paint();
  });
})();
