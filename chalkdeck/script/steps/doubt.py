"""The reason that a step must run again."""


class Doubt(Exception):
    """Its text follows "it", as in "writes model.pkl". Doubt costs time, and never truth."""


def kind_of(value: object) -> str:
    name = type(value).__name__
    return f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}"
