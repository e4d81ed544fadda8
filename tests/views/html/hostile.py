"""Text that would run, load or break something if a page took it for markup."""

from html.parser import HTMLParser

MARKUP_SUBJECTS = [
    "<script>document.title = 'owned'</script>",
    '"><img src=http://127.0.0.1:9/x onerror="document.title=1">',
    "</td></tr></table><style>body { display: none }</style><!--",
    "' onmouseover='document.title=1' {{ 7 * 7 }} &lt;b&gt;",
    "W" * 300,
]
HOSTILE_SUBJECTS = [*MARKUP_SUBJECTS, "reversed \u202etxet\x1b[2J", "z" + "\u0301" * 200, ""]
HOSTILE_PATH = "$\\x$<img src=x>修\uffff.py"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.texts += filter(None, [data.strip()])

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


def commit_hostile(repo):
    """Each is large enough to be listed, and the path is the most fixed one."""
    for number in range(40):
        repo.commit("Fix a crash", {HOSTILE_PATH: f"x = {number}\n"})
    for number, subject in enumerate(HOSTILE_SUBJECTS):
        lines = "".join(f"if a{number}_{n}: show('</td><script>alert({n})</script>')\n" for n in range(200))
        repo.commit(f"{subject}\n\n</pre>{MARKUP_SUBJECTS[0]}" if subject else "", {HOSTILE_PATH: lines})
