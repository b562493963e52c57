/* Shows the page of a link marked {.preview} over the deck. Nothing is loaded until the click. */
(() => {
  const { words, make } = window.chalkdeck;

  function open(link) {
    const title = link.textContent;
    const close = make("button", { autofocus: true, onclick: () => dialog.close() }, `${words.close} (Esc)`);
    const frame = make("iframe", { src: link.href, title, allowFullscreen: true });
    // Without allow-top-navigation, a page that breaks out of frames cannot replace the deck.
    frame.sandbox = "allow-scripts allow-same-origin allow-forms allow-popups allow-downloads";
    const header = make(
      "header",
      // A framed page keeps the keys that are pressed in it, so Esc needs the focus back.
      { onpointerenter: () => close.focus() },
      make("strong", {}, title),
      make("span", {}, words.not_framed),
      make("a", { href: link.href, target: "_blank", rel: "noopener" }, words.new_tab),
      close,
    );
    const dialog = make("dialog", { className: "overlay", ariaLabel: title }, header, frame);
    frame.addEventListener("load", () => close.focus(), { once: true });
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a.preview[href]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(link);
  });
})();
