/* Runs in QuickJS beside KaTeX. Each call depends on its arguments alone, so it can be cached. */
globalThis.typeset = (() => {
  const entities = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'" };
  let known = { setup: null, macros: {} };

  const render = (tex, displayMode, macros) =>
    katex.renderToString(tex, {
      displayMode,
      macros,
      globalGroup: true,
      strict: false,
      maxExpand: 10000,
      // Without this, KaTeX would print \href and its kin in red and carry on.
      trust: ({ command }) => {
        throw new Error(`${command} is not supported`);
      },
    });

  function macrosFor(setup) {
    if (known.setup !== setup) {
      const [macros, definitions] = JSON.parse(setup);
      for (const [tex, display] of definitions) render(tex, display, macros);
      known = { setup, macros };
    }
    return { ...known.macros };
  }

  return (request) => {
    const [tex, display, setup] = JSON.parse(request);
    try {
      // The annotation repeats the source, with any % comments in it.
      const html = render(tex, display, macrosFor(setup)).replace(/<annotation.*<\/annotation>/s, "");
      const mathml = html.slice(0, html.indexOf("</math>"));
      if (mathml.includes("<semantics><mrow></mrow>")) return JSON.stringify(["", ""]);
      const text = mathml.replace(/<[^>]*>/g, "").replace(/&(#?\w+);/g, (_, name) => entities[name]);
      return JSON.stringify([html, text]);
    } catch (error) {
      const message = error.rawMessage ?? error.message;
      return JSON.stringify(["", message, tex.slice(0, error.position ?? 0)]);
    }
  };
})();
