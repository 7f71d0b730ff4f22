"""Write the manual pages from the programs' --help and the library's headers, which cannot drift.

usage: from_help.py VERSION OUTPUT program NAME SUMMARY COMMAND...
       from_help.py VERSION OUTPUT library HEADER...
"""
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PAGES = ('pmutab(1)', 'pmutab-gen(1)', 'pmutab(3)', 'perf(1)', 'perf_event_open(2)')
CONTINUED = ' ' * 8

Sections = dict[str, list[str]]


def escape(text: str) -> str:
    text = text.replace('\\', r'\e').replace('-', r'\-').replace("'", r'\(aq')
    return r'\&' + text if text.startswith('.') else text


def read_help(command: list[str]) -> Sections:
    """The lines under each heading. Those before any are the Usage and the Description."""
    text = subprocess.run([*command, '--help'], stdout=subprocess.PIPE, check=True,
                          encoding='utf-8', env=os.environ | {'COLUMNS': '10000'}).stdout
    usage, _, rest = text.partition('\n\n')
    sections = {'Usage': [line.strip() for line in usage.removeprefix('usage:').splitlines()]}
    lines = sections['Description'] = []
    for line in rest.splitlines():
        if re.fullmatch(r'[A-Z][a-z]+( [a-z]+)?:', line):
            lines = sections[line[:-1]] = []
        else:
            lines.append(line)
    return sections


def verbatim(lines: list[str]) -> list[str]:
    return ['.PP', '.nf', *map(escape, '\n'.join(lines).strip('\n').split('\n')), '.fi']


def paragraphs(lines: list[str]) -> Iterator[str]:
    for block in filter(None, '\n'.join(lines).strip('\n').split('\n\n')):
        if re.search('^ ', block, re.MULTILINE):
            yield from verbatim(block.split('\n'))
        else:
            yield from ('.PP', *map(escape, block.split('\n')))


def entries(lines: list[str]) -> Iterator[str]:
    for line in lines:
        if not line:
            yield '.PP'
        elif line.startswith(CONTINUED) or not line.startswith(' '):
            yield escape(line.strip())
        else:
            term, *text = re.split(' {2,}', line.strip(), maxsplit=1)
            yield from ('.TP', rf'\fB{escape(term)}\fR', *map(escape, text))


def section(heading: str, lines: list[str]) -> list[str]:
    if heading in ('Usage', 'Examples'):
        return verbatim(lines)
    return list(paragraphs(lines) if heading == 'Description' else entries(lines))


def program_page(command: list[str]) -> Iterator[str]:
    overview = read_help(command)
    for heading, lines in overview.items():
        yield '.SH ' + heading.replace('Usage', 'Synopsis').upper()
        yield from section(heading, lines)
    names = re.findall(r'^  (\w+)', '\n'.join(overview['Commands']), re.MULTILINE)
    for name in dict.fromkeys(names):
        yield f'.SH THE {name.upper()} COMMAND'
        for heading, lines in read_help([*command, name]).items():
            if section(heading, lines) != section(heading, overview.get(heading, [])):
                if heading == 'Examples':
                    yield from ('.PP', 'Examples:')
                yield from section(heading, lines)


def library_page(headers: list[str]) -> Iterator[str]:
    yield '.SH SYNOPSIS'
    yield from verbatim(['#include <pmutab.h>', '', 'cc ... $(pkg-config --cflags --libs pmutab)'])
    for header in map(Path, headers):
        text = re.sub(r'#ifdef __cplusplus.*?#endif', '', header.read_text(), flags=re.DOTALL)
        text = re.sub(r'^#(ifndef|endif|include|define \w+_H$).*', '', text, flags=re.MULTILINE)
        yield '.SH ' + ('DESCRIPTION' if header.stem == 'pmutab' else f'pmutab/{header.name}')
        yield from verbatim(re.sub(r'\n{3,}', '\n\n', text).split('\n'))


def main() -> None:
    version, output, kind, *words = sys.argv[1:]
    if kind == 'program':
        name, summary, number, body = words[0], words[1], 1, program_page(words[2:])
    else:
        name, summary, number, body = 'pmutab', 'the C library', 3, library_page(words)
    others = ', '.join(page for page in PAGES if page != f'{name}({number})')
    lines = [f'.TH {name.upper()} {number} "" "pmutab {version}"', '.nh', '.ad l', '.SH NAME',
             rf'{escape(name)} \- {escape(summary)}', *body, '.SH SEE ALSO', escape(others)]
    Path(output).write_text('\n'.join(lines) + '\n', encoding='utf-8')


if __name__ == '__main__':
    main()
