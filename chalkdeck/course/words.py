"""The few words that the theme adds to a lesson."""

# Key: English, Portuguese.
_WORDS = {
    "stage": ("Stage", "Etapa"),
    "part": ("Part", "Parte"),
    "predict": ("Predict", "Preveja"),
    "exercise": ("Exercise", "Exercício"),
    "answer": ("Answer", "Resposta"),
    "show_answer": ("Show the answer", "Mostrar a resposta"),
    "solution": ("Solution", "Solução"),
    "code": ("Code", "Código"),
    "note": ("Note", "Nota"),
    "important": ("Important", "Importante"),
    "tip": ("Tip", "Dica"),
    "warning": ("Warning", "Atenção"),
    "caution": ("Caution", "Cuidado"),
    "reset": ("Reset", "Reiniciar"),
    "close": ("Close", "Fechar"),
    "new_tab": ("Open in a new tab", "Abrir em nova aba"),
    "not_framed": (
        "Blank below? Some sites refuse to be shown here.",
        "Em branco? Alguns sites não aceitam ser exibidos aqui.",
    ),
    "lessons": ("Lessons", "Aulas"),
    "contents": ("Contents", "Conteúdo"),
    "slides": ("Slides", "Slides"),
    "page": ("Page", "Página"),
    "pdf": ("PDF", "PDF"),
    "notebook": ("Notebook", "Notebook"),
    "colab": ("Open in Colab", "Abrir no Colab"),
    "live": ("Try it on the lab’s page", "Experimente na página da prática"),
    "setup": (
        "Run this first: it unpacks the data and the helper code.",
        "Execute primeiro: prepara os dados e o código auxiliar.",
    ),
    "draft": ("draft", "rascunho"),
    "notes": ("Notes", "Anotações"),
    "presenter": (
        "Presenter’s copy, with notes and solutions",
        "Cópia de quem apresenta, com anotações e soluções",
    ),
    "tools": ("Tools", "Ferramentas"),
    "space": ("Space", "Espaço"),
    "help": ("Keys", "Teclas"),
    "next": ("Next", "Avançar"),
    "previous": ("Back", "Voltar"),
    "menu": ("Slide menu", "Menu de slides"),
    "search": ("Search", "Pesquisar"),
    "no_match": ("No slide matches", "Nenhum slide encontrado"),
    "pen": ("Pen", "Caneta"),
    "colour": ("Next colour", "Próxima cor"),
    "red": ("Red", "Vermelho"),
    "blue": ("Blue", "Azul"),
    "green": ("Green", "Verde"),
    "highlighter": ("Highlighter", "Marca-texto"),
    "undo": ("Undo", "Desfazer"),
    "erase": ("Erase the drawing", "Apagar o desenho"),
    "overview": ("Overview", "Visão geral"),
    "full_screen": ("Full screen", "Tela cheia"),
    "blank": ("Blank the screen", "Escurecer a tela"),
    "speaker": ("Speaker view", "Modo de apresentação"),
}
KEYS = tuple(_WORDS)


def words_for(lang: str, own: dict[str, str]) -> dict[str, str]:
    is_portuguese = lang.lower().replace("_", "-").partition("-")[0] == "pt"
    return {key: both[is_portuguese] for key, both in _WORDS.items()} | own
