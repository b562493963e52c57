"""A lesson in Hebrew, and measuring its direction."""

SENTENCE = "אלף $v = x - 2t$ בית `-f(7)` גימל"
LESSON = f"## נוסחה\n{SENTENCE}\n\n::: notes\n{SENTENCE}\n:::\n## מלא\n" + "- שורה\n" * 15
LESSON += "\n. . .\n\nסוף"
# Some letters of the sentence, as they stand on the screen from the left.
LEFT_TO_RIGHT = "גf7בv2א"
LETTERS = """(holder) => {
  const found = [];
  const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const twin = text.parentNode.closest(".katex > *");
    if (twin && twin.getBoundingClientRect().width < 2) continue;
    for (const { 0: letter, index } of text.data.matchAll(/[גf7בv2א]/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + 1);
      const { left, width } = range.getBoundingClientRect();
      if (width) found.push([left, letter]);
    }
  }
  return found.sort(([one], [other]) => one - other).map(([, letter]) => letter).join("");
}"""
