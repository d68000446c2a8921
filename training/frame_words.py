"""Lists the words that often stand around a new task: python -m training.frame_words"""

from collections import Counter

from tasktalk.router.brains.embedded.keeping import FRAME_WORDS
from tasktalk.services.text.stems import words_of
from training import markup
from training.dataset import SOURCES

MIN_USES = 6


def frame_words() -> list[str]:
    files = (path for folder in SOURCES.values() for path in folder.glob("*.txt"))
    clauses = (one for path in files for line in markup.read(path)[0] for one in line.clauses)
    adding = (clause for clause in clauses if clause.action in ("add", "shop", "also"))
    around = (part.text for clause in adding for part in clause.parts if not part.kind)
    counts = Counter(word for text in around for word in words_of(text) if word.isascii())
    return sorted(word for word, count in counts.items() if count >= MIN_USES)


if __name__ == "__main__":
    FRAME_WORDS.write_text("\n".join(frame_words()) + "\n", encoding="utf-8")
