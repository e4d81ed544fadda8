"""Text that would run, load or break something if a page took it for markup."""

MARKUP_SUBJECTS = [
    "<script>document.title = 'owned'</script>",
    '"><img src=http://127.0.0.1:9/x onerror="document.title=1">',
    "</td></tr></table><style>body { display: none }</style><!--",
    "' onmouseover='document.title=1' {{ 7 * 7 }} &lt;b&gt;",
    "W" * 300,
]
HOSTILE_SUBJECTS = [*MARKUP_SUBJECTS, "reversed \u202etxet\x1b[2J", "z" + "\u0301" * 200, ""]
HOSTILE_PATH = "$\\x$<img src=x>修\uffff.py"
