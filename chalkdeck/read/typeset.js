/* Runs in QuickJS beside KaTeX. Each call depends on its arguments alone, so it can be cached. */
globalThis.typeset = (() => {
  const entities = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'" };
  let known = { setup: null, macros: {}, done: 0 };
  let tokensLeft = Infinity;

  // KaTeX counts expansions but not their size, which can double at each. Only a macro written
  // as a function gets to see its expander.
  const countTokens = (expander) => {
    const prototype = Object.getPrototypeOf(expander);
    const push = prototype.pushTokens;
    prototype.pushTokens = function (tokens) {
      if ((tokensLeft -= tokens.length) < 0) throw new Error("a macro here grows without end");
      push.call(this, tokens);
    };
    return "";
  };
  katex.__parse("\\count", { macros: { "\\count": countTokens } });

  function render(tex, displayMode, macros) {
    tokensLeft = 50000 + 20 * tex.length;
    return katex.renderToString(tex, {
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
  }

  // For alt text, where a half must not read as 12.
  function plainText(mathml) {
    const joints = { mfrac: "/", msup: "^", msub: "_", msubsup: "_^" };
    const open = [[]];
    for (const [, closing, name, empty, text] of mathml.matchAll(/<(\/?)(\w+)[^>]*?(\/?)>|([^<]+)/g)) {
      if (text) open.at(-1).push(text.replace(/&(#?\w+);/g, (_, entity) => entities[entity]));
      else if (closing) {
        const [parts, joint] = [open.pop(), joints[name]];
        const whole = (part) => (joint && !/^−?[\p{L}\d.]+$/u.test(part) ? `(${part})` : part);
        const joined = parts.map((part, index) => (joint?.[index - 1] ?? "") + whole(part)).join("");
        open.at(-1).push(name === "msqrt" ? `√(${joined})` : joined);
      } else if (!empty) open.push([]);
    }
    return open.flat().join("");
  }

  function macrosFor(setup) {
    if (known.setup !== setup) {
      const [given, definitions] = JSON.parse(setup);
      // Usually this setup is the last one with one more definition.
      const continues = known.setup && setup.startsWith(known.setup.slice(0, -2));
      const [macros, done] = continues ? [known.macros, known.done] : [given, 0];
      for (const [tex, display] of definitions.slice(done)) render(tex, display, macros);
      known = { setup, macros, done: definitions.length };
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
      return JSON.stringify([html, plainText(mathml)]);
    } catch (error) {
      // Out of memory, QuickJS cannot even make an error.
      const message = error?.rawMessage ?? error?.message ?? "this formula is too large";
      return JSON.stringify(["", message, tex.slice(0, error?.position ?? 0)]);
    }
  };
})();
