"""The small repository that the reasoner's tests judge."""

from specdrift.judges.reasoning.judge import Assignment
from specdrift.model.text import Span

SECRET = "ghp_" + "Zx8Kq2Lm9Rt4Vb7Nc1Pd6Hs3Wf5Yj0Ga2EuB"
FILES = {
    ".gitignore": "ignored.py\n",
    ".env": "DATABASE_PASSWORD=in-the-env-file\n",
    "logo.png": b"\x89PNG\0\0binary",
    "src/session.py": "# Idle sessions end.\nIDLE_MINUTES = 30\n",
    "src/client.py": f'TOKEN = "{SECRET}"\n',
    "src/util/clock.py": "def now():\n    return 0\n",
    "src-old/session.py": "IDLE_MINUTES = 5\n",
}
IDLE = Assignment(
    "An idle session ends after 30 minutes.",
    Span("src/session.spec.md", 3, 5),
    (Span("src/session.py", 1, 2),),
    code=None,  # the `reasoner` fixture gives it the project's
)
