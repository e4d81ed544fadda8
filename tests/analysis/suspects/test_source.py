import numpy as np
import pytest

from bot.analysis.suspects.source import Source
from bot.history.past import BlamedFile
from bot.history.records import FileKind

# Each has the function `take`, from the line after START to the line before END.
SAMPLES = {
    "c": "int take(int);\nSTART\ntake(struct pool *pool,\n     int n)\n{\n#if A\n    FOR_EACH (x) {\n"
    "        BODY;\n    }\n#endif\nout:\n    return 0;\n}\nEND\nint b;",
    "c++": "START\nT Pool<T>::take(int n) const noexcept {\n  if (n) {\n    BODY;\n  }\n}\nEND",
    "python": "class Pool:\n    START\n    async def take(\n        self,\n    ):\n\n        BODY\n    END",
    "go": "START\nfunc (p *Pool) take(n int) (int, error) {\n\tBODY\n}\nEND",
    "rust": "impl P {\n    START\n    pub(crate) fn take<T>(&self) -> T {\n        BODY\n    }\n    END\n}",
    "java": "class Pool {\n  START\n  public List<T> take(int n) throws E {\n    BODY;\n  }\n  END\n}",
    "kotlin": "START\nsuspend fun Pool.take(n: Int) =\n    BODY\nEND",
    "c#": "class Pool\n{\n    START\n    int take(int n)\n    {\n        BODY;\n    }\n    END\n}",
    "javascript": "START\nexport const take = async (n) => {\n  BODY;\n};\nEND",
    "typescript": "class Pool {\n  START\n  take(n: number): Slot[] {\n    BODY;\n  }\n  END\n}",
    "ruby": "class Pool\n  START\n  def self.take(n)\n    BODY\n  rescue E\n    nil\n  end\n  END\nend",
}


@pytest.mark.parametrize("language", SAMPLES)
def test_a_function_and_its_extent(language):
    text = SAMPLES[language] + "\nx = take(1);\nif (take(2)) {\n  return take(3);\n}"
    lines = [line.strip(" \t;") for line in text.split("\n")]
    writers = np.zeros(len(lines))
    source = Source(BlamedFile("a", 0, FileKind.PRODUCTION, text.encode(), writers, writers, writers))
    span = range(lines.index("START") + 1, lines.index("END"))

    assert source.definitions(b"take") == [span]
    assert source.function_around(lines.index("BODY")) == (b"take", span)
