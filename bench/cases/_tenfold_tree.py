"""Makes an event tree ten times the size of another.

Each architecture gets nine copies. Copy k shifts every letter of names and descriptions by k places
in the alphabet, and changes the event codes. So a copy repeats itself just as the original does,
but the packer finds none of its words in the others.
"""
import json
import re
import shutil
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from typing import Any

COPIES = 9
NAME_KEYS = ('EventName', 'MetricName', 'ArchStdEvent', 'MetricExpr', 'MetricThreshold')
TEXT_KEYS = ('BriefDescription', 'PublicDescription')
WORD = re.compile(r'(?<![#\w])[A-Za-z_](?:[\w.]|\\-)*')


class Disguise:
    def __init__(self, copy: int, files: dict[Path, Any]) -> None:
        self.copy = copy
        self.letters = str.maketrans(ascii_lowercase + ascii_uppercase, ''.join(
            letters[copy:] + letters[:copy] for letters in (ascii_lowercase, ascii_uppercase)))
        entries = [entry for file in files.values() if isinstance(file, list) for entry in file]
        self.events = {entry.get('EventName', '').lower() for entry in entries}
        self.metrics = {entry.get('MetricName') for entry in entries}

    def word(self, found: re.Match[str]) -> str:
        """Keywords, terms and the kernel's own events keep their spelling."""
        word = found[0]
        known = word in self.metrics or word.lower() in self.events
        return word.translate(self.letters) if known else word

    def value(self, key: str, value: Any) -> Any:
        if key in TEXT_KEYS:
            return value.translate(self.letters)
        if key in NAME_KEYS:
            return WORD.sub(self.word, value)
        if key == 'EventCode':
            return hex(int(value.split(',')[0], 0) + (self.copy << 8))
        return value

    def file(self, content: Any) -> Any:
        if isinstance(content, dict):
            return {group: text.translate(self.letters) for group, text in content.items()}
        return [{key: self.value(key, value) for key, value in entry.items()} for entry in content]


def write_tenfold(data: Path, target: Path) -> None:
    shutil.copytree(data, target)
    for mapfile in data.glob('*/mapfile.csv'):
        arch = mapfile.parent
        files = {path.relative_to(arch): json.loads(path.read_bytes())
                 for path in arch.rglob('*.json')}
        for copy in range(1, COPIES + 1):
            disguise = Disguise(copy, files)
            folder = target / f'{arch.name}_{copy}'
            for name, content in files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(json.dumps(disguise.file(content), indent=4))
            shutil.copy(mapfile, folder)
