"""Gives one program to picasso or to vskit, and sums up the result in a digest.

recorded.txt holds picasso 2.7.1's results, so the tests need no picasso.
`scripts/compare-picasso PICASSO --record` writes it.
"""
import hashlib
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple, Sequence

RECORD = Path(__file__).with_name('recorded.txt')
RECORDED_SEEDS = range(1, 201)
REFUSED = 'refused'


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class Job(NamedTuple):
    texts: tuple[str, ...]
    options: tuple[str, ...] = ()

    def key(self) -> str:
        return digest('\f'.join(self.texts + self.options).encode())

    def write(self, folder: Path) -> list[str]:
        """Gives the arguments that assemble it."""
        for number, text in enumerate(self.texts):
            (folder / f'{number}.pica').write_bytes(text.encode())
        return [*(str(folder / f'{number}.pica') for number in range(len(self.texts))), *self.options]


class Outcome(NamedTuple):
    result: str
    messages: str


def assemble_files(command: Sequence[str], arguments: Sequence[str], folder: Path) -> Outcome:
    """The result covers the SHBIN, and the header but for the line that names its maker."""
    done = subprocess.run([*command, '-o', folder / 'out.shbin', '-h', folder / 'out.h', *arguments],
                          capture_output=True, text=True, errors='replace', timeout=60, check=False)
    if done.returncode == 1 and 'Sanitizer' not in done.stderr:
        return Outcome(REFUSED, done.stderr)
    done.check_returncode()
    definitions = (folder / 'out.h').read_bytes().partition(b'\n')[2]
    return Outcome(digest((folder / 'out.shbin').read_bytes() + definitions), done.stderr)


def assemble(command: Sequence[str], job: Job) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        return assemble_files(command, job.write(Path(folder)), Path(folder))


def read_record() -> dict[str, str]:
    return dict(line.split() for line in RECORD.read_text().splitlines())
