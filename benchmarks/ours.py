"""chalkdeck's side of each case."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks import lecture
from benchmarks.screen import save_to_screen
from benchmarks.timing import Command, time_edit

REPOSITORY = Path(__file__).resolve().parent.parent
_CHALKDECK = Path(sys.executable).with_name("chalkdeck")


@dataclass
class Course:
    root: Path
    lesson: str = "lecture0"
    script: str = "lecture0"
    slide: str = lecture.EDITED_SLIDE

    @classmethod
    def generated(cls, root: Path, lectures: int = 1, slides: int = 40) -> "Course":
        lecture.write_chalkdeck(root, lectures, slides)
        return cls(root)

    @classmethod
    def shipped(cls, root: Path) -> "Course":
        for folder in ("content", "figures", "templates"):
            shutil.copytree(REPOSITORY / folder, root / folder)
        course = cls(root, "logistic-regression", "students", "dragged")
        for (file, mark), old in zip(course.edits, ("The green curve", '"logistic"]'), strict=True):
            text = file.read_text(encoding="utf-8")
            before, _, after = text.rpartition(old)
            new = mark if mark == lecture.WORD else f'"{mark}"]'
            file.write_text(before + new + after, encoding="utf-8")
        return course

    @property
    def build(self) -> Command:
        return Command([_CHALKDECK, "build"], self.root)

    @property
    def edits(self) -> list[tuple[Path, str]]:
        return [
            (self.root / f"content/{self.lesson}.md", lecture.WORD),
            (self.root / f"figures/{self.script}.py", lecture.TITLE),
        ]

    def clear(self) -> None:
        for folder in (".chalkdeck", "slides", "presenter"):
            shutil.rmtree(self.root / folder, ignore_errors=True)

    def cold(self) -> float:
        self.clear()
        return self.build.seconds()

    def prose(self) -> float:
        return time_edit(self.build, *self.edits[0], self.root / "slides" / self.lesson)

    def figure(self) -> float:
        return time_edit(self.build, *self.edits[1], self.root / "slides" / self.lesson)

    def on_screen(self, repeats: int) -> list[float]:
        def serve(port: int) -> Command:
            return Command([_CHALKDECK, "serve", "--port", str(port)], self.root)

        return save_to_screen(serve, f"{self.lesson}/#/{self.slide}", self.edits, repeats)
